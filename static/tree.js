// The tree editor: branches that open in place, keys, and dragging. Every edit is still a link and a form.
(() => {
  const editor = document.querySelector(".editor");
  const tree = document.getElementById("topics");
  const pane = () => document.getElementById("pane");
  const rowOf = (element) => element.closest?.("[role=treeitem]");
  const linkOf = (row) => row.querySelector("a");
  const rowFor = (key) => tree?.querySelector(`[data-topic="${CSS.escape(key)}"]`);
  const memory = `open:${tree?.dataset.branch}`;
  const opened = new Set(JSON.parse(sessionStorage.getItem(memory)));
  // Resolves once the topic's pane has loaded. Keys wait for it, so that they act on the new pane.
  let loading = Promise.resolve();

  function show(address, { focus = true } = {}) {
    const load = async () => {
      await htmx.ajax("GET", address, { source: editor, target: "#pane", select: "#pane", swap: "outerHTML" });
      if (focus) focusPane();
    };
    return (loading = loading.then(load).catch(() => {}));
  }

  function focusPane() {
    const wanted = pane().querySelector("[autofocus]");
    (wanted ?? current() ?? pane().querySelector("h1")).focus();
    if (wanted?.type === "text") wanted.select();
  }

  const current = () => tree?.querySelector("[aria-selected=true]");

  function mark(row) {
    current()?.removeAttribute("aria-selected");
    tree.querySelector("li[tabindex='0']")?.setAttribute("tabindex", -1);
    row?.setAttribute("aria-selected", true);
    (row ?? tree.firstElementChild).tabIndex = 0;
  }

  function prepare(list) {
    for (const row of list.querySelectorAll("li")) row.tabIndex = linkOf(row).tabIndex = -1;
  }

  async function fetchRows(list, query) {
    await htmx.ajax("GET", `${tree.dataset.branch}?${new URLSearchParams(query)}`, { source: list, target: list });
    prepare(list);
  }

  async function toggle(row, open) {
    if (!row.ariaExpanded) return;
    row.ariaExpanded = open;
    opened[open ? "add" : "delete"](row.dataset.topic);
    sessionStorage.setItem(memory, JSON.stringify([...opened].slice(-20)));
    if (!open || row.querySelector("li")) return;
    const list = row.querySelector("ul") ?? row.appendChild(document.createElement("ul"));
    list.role = "group";
    await fetchRows(list, { of: row.dataset.topic });
  }

  async function showMore(row) {
    const list = row.parentElement;
    await fetchRows(list, { with: row.dataset.more });
    choose(rowFor(row.dataset.more));
  }

  let resting;
  function choose(row) {
    if (!row) return;
    mark(row);
    row.focus({ preventScroll: true });
    row.firstElementChild.scrollIntoView({ block: "nearest" });
    // Holding an arrow key passes many rows, and only the last needs its pane.
    clearTimeout(resting);
    resting = setTimeout(catchUp, 120);
  }

  function catchUp() {
    clearTimeout(resting);
    const row = resting && current();
    resting = undefined;
    return row?.dataset.topic ? show(linkOf(row).href, { focus: false }) : loading;
  }

  function walk(event, row) {
    const visible = [...tree.querySelectorAll("li")].filter((each) => each.offsetParent);
    const at = visible.indexOf(row);
    const open = row.ariaExpanded === "true";
    const activate = () => (row.dataset.more ? showMore(row) : (choose(row), toggle(row, !open)));
    const step = {
      ArrowDown: () => choose(visible[at + 1]),
      ArrowUp: () => choose(visible[at - 1]),
      Home: () => choose(visible[0]),
      End: () => choose(visible.at(-1)),
      ArrowRight: () => (open ? choose(row.querySelector("li")) : toggle(row, true)),
      ArrowLeft: () => (open ? toggle(row, false) : choose(rowOf(row.parentElement))),
      Enter: activate,
      " ": activate,
    }[event.key];
    step?.();
    return step;
  }

  async function walkChoices(event) {
    const { key, target } = event;
    const searching = target.type === "search";
    if (searching && key === "Enter" && target.value) {
      // The results on screen may be for an earlier, shorter query, so search again first.
      event.preventDefault();
      htmx.trigger(target, "htmx:abort");
      await show(`${target.form.action}?${new URLSearchParams({ q: target.value })}`, { focus: false });
      return pane().querySelector(".choices a")?.click();
    }
    const links = [...pane().querySelectorAll(".choices a")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (!move || !(searching || links.includes(target))) return;
    event.preventDefault();
    (links[links.indexOf(target) + move] ?? document.getElementById("other") ?? document.getElementById("find"))
      .focus();
  }

  document.addEventListener("keydown", async (event) => {
    if (event.ctrlKey || event.metaKey) return;
    const { target, altKey } = event;
    if (!altKey && rowOf(target) && walk(event, rowOf(target))) return event.preventDefault();
    walkChoices(event);
    const key = (altKey ? "Alt+" : "") + (event.key.length === 1 ? event.key.toLowerCase() : event.key);
    // Letter shortcuts work only in the tree or on a topic's buttons.
    // Elsewhere, typing or dictation could set one off and discard a half-filled form.
    const typing = target.matches("input, textarea") || pane().querySelector("textarea");
    if (key !== "Escape" && (typing || !target.closest(".editor, .done"))) return;
    if (!/^(Alt\+Arrow(Up|Down)|Escape|[a-z/])$/.test(key) || event.repeat) return;
    event.preventDefault();
    await catchUp();
    const control = document.querySelector(`[data-key="${key}"]`);
    if (control?.matches("input")) control.select();
    if (control) control[control.matches("input") ? "focus" : "click"]();
    else if (key === "Escape") tree?.querySelector("li[tabindex='0']").focus();
  });

  editor.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const [link, row] = [event.target.closest("a"), rowOf(event.target)];
    if (!row && !link?.matches("[data-pane]")) return;
    event.preventDefault();
    if (!row) return show(link.href);
    if (row.dataset.more) return showMore(row);
    if (link || !row.ariaExpanded) {
      choose(row);
      catchUp();
    }
    toggle(row, Boolean(link) || row.ariaExpanded === "false");
  });

  // A double click on a button must not be taken for two edits.
  document.addEventListener("submit", (event) => {
    if (event.target.method !== "post") return;
    if (event.target.dataset.sent) event.preventDefault();
    event.target.dataset.sent = true;
    setTimeout(() => delete event.target.dataset.sent, 2000);
  });

  if (!tree) return;

  let dragged, hovered;
  function hover(line, place) {
    delete hovered?.dataset.drop;
    hovered = line;
    if (line) line.dataset.drop = place;
  }
  tree.addEventListener("dragstart", (event) => (dragged = rowOf(event.target)));
  tree.addEventListener("dragend", () => hover(dragged = undefined));
  tree.addEventListener("dragover", (event) => {
    const line = event.target.closest("[data-topic] > div");
    if (!dragged?.dataset.topic || !line || dragged.contains(line)) return hover();
    event.preventDefault();
    const { top, height } = line.getBoundingClientRect();
    const share = (event.clientY - top) / height;
    hover(line, share < 0.28 ? "before" : share > 0.72 ? "after" : "to");
  });
  tree.addEventListener("drop", (event) => {
    event.preventDefault();
    if (!hovered) return;
    mark(dragged);
    show(
      `${linkOf(dragged).href}move/?${new URLSearchParams({ [hovered.dataset.drop]: rowOf(hovered).dataset.topic })}`,
    );
  });

  prepare(tree);
  mark(pane().dataset.topic ? rowFor(pane().dataset.topic) : null);
  for (const row of tree.querySelectorAll("[aria-expanded=true]")) opened.add(row.dataset.topic);
  if (pane().dataset.topic || document.querySelector(".done")) focusPane();
  (async () => {
    for (const key of [...opened]) if (rowFor(key)) await toggle(rowFor(key), true);
    const line = current()?.firstElementChild;
    if (line) tree.scrollTop = line.offsetTop - tree.clientHeight / 2;
  })();
})();
