// The reading pages: previews of links, copying a citation, and marking the current article in the contents.
(() => {
  const all = (selector) => document.querySelectorAll(selector);
  for (const control of all("[data-needs-script]")) control.hidden = false;

  // Previews. One stays while the pointer is on it or on its link, and Escape closes it.
  const card = Object.assign(document.createElement("div"), { id: "preview", hidden: true, role: "tooltip" });
  document.querySelector("main").append(card);
  const fetched = new Map();
  let shownFor, timer;

  function close() {
    clearTimeout(timer);
    shownFor?.removeAttribute("aria-describedby");
    shownFor = null;
    card.hidden = true;
  }

  async function preview(link) {
    close();
    shownFor = link;
    const address = new URL(link.href);
    address.searchParams.set("preview", decodeURIComponent(address.hash.slice(2)));
    address.hash = "";
    if (!fetched.has(address.href)) {
      const answer = await fetch(address).catch(() => null);
      if (!answer?.ok) return;
      fetched.set(address.href, await answer.text());
    }
    if (shownFor !== link || !link.isConnected) return;
    card.innerHTML = fetched.get(address.href);
    card.hidden = false;
    link.setAttribute("aria-describedby", card.id);
    const box = link.getBoundingClientRect();
    const above = box.bottom + card.offsetHeight + 12 > innerHeight && box.top > card.offsetHeight + 12;
    const left = Math.max(8, Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - 8));
    card.style.left = `${scrollX + left}px`;
    card.style.top = `${scrollY + (above ? box.top - card.offsetHeight - 6 : box.bottom + 6)}px`;
  }

  function later(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  document.addEventListener("pointerover", ({ target, pointerType }) => {
    if (pointerType === "touch") return;
    const link = target.closest("a[data-preview]");
    if (card.contains(target) || (link && link === shownFor)) clearTimeout(timer);
    else if (link) later(() => preview(link), 250);
    else if (shownFor?.matches(":focus-visible")) clearTimeout(timer);
    else later(close, 250);
  });
  document.addEventListener("focusin", ({ target }) => {
    if (target.matches("a[data-preview]:focus-visible")) preview(target);
    else if (target !== shownFor) close();
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  document.addEventListener("htmx:beforeSwap", close);
  for (const change of ["pagehide", "resize"]) addEventListener(change, close);

  // The citation names the paragraph that the address points to.
  const citation = document.getElementById("citation");
  function followParagraph() {
    const id = decodeURIComponent(location.hash.slice(1));
    const labels = document.getElementById(id)?.parentElement.matches(".law") ? id.slice(1).split("-") : [];
    const address = citation.querySelector("[data-address]");
    citation.querySelector("[data-paragraph]").textContent = labels.map((label) => `(${label})`).join("");
    address.textContent = address.textContent.split("#")[0] + (labels.length ? location.hash : "");
  }
  if (citation) {
    followParagraph();
    addEventListener("hashchange", followParagraph);
  }

  document.addEventListener("click", async ({ target }) => {
    if (target.dataset.tickAll) {
      for (const box of target.form.querySelectorAll(`[name="${target.dataset.tickAll}"]:enabled`)) {
        box.checked = target.checked;
      }
    }
    if (!("copy" in target.dataset)) return;
    const status = document.getElementById("copied");
    try {
      await navigator.clipboard.writeText(citation.innerText);
      status.textContent = target.dataset.done;
    } catch {
      // The clipboard is unavailable without HTTPS, so select the citation for copying by hand.
      getSelection().selectAllChildren(citation);
      status.textContent = target.dataset.failed;
    }
  });

  // The contents are open where there is room beside the text, and mark the article being read.
  const pane = document.querySelector(".contents");
  if (!pane) return;
  const wide = matchMedia("(min-width: 56rem)");
  const fit = () => (pane.querySelector("details").open = wide.matches);
  fit();
  wide.addEventListener("change", fit);

  function reveal(link) {
    const top = link?.offsetTop;
    if (top < pane.scrollTop + 40 || top > pane.scrollTop + pane.clientHeight - 120) {
      pane.scrollTop = top - pane.clientHeight / 3;
    }
  }
  reveal(pane.querySelector('[aria-current], a[href^="#article-"]'));

  const reading = new IntersectionObserver(
    (changes) => {
      const entered = changes.find((change) => change.isIntersecting);
      const link = entered && pane.querySelector(`a[href="#${entered.target.id}"]`);
      if (!link) return;
      pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
      link.setAttribute("aria-current", "location");
      reveal(link);
    },
    { rootMargin: "-3% 0px -96% 0px" },
  );
  for (const provision of all(".provision")) reading.observe(provision);
})();
