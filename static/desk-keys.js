// Keyboard handling and the topic finder, shared by the desk and the whole-code page.
// A key presses the control whose data-key attribute names it.
export const byId = (id) => document.getElementById(id);
export const saving = () => Boolean(document.querySelector("#desk .htmx-request"));

const TYPING = "input:not([type=checkbox]), select, textarea";
// Keys that decide an article. During a save they are dropped, or they would decide the next article unseen.
const DECIDING = /^(Enter|[nsx\d])$/i;
const REPLAYABLE = /^(.|Enter|Backspace|ArrowUp|ArrowDown)$/u;
const letterKeys = byId("letter-keys");
letterKeys.checked = localStorage.getItem("letter-keys") !== "off";
letterKeys.addEventListener("change", () => localStorage.setItem("letter-keys", letterKeys.checked ? "on" : "off"));

export function say(words) {
  byId("spoken").textContent = words;
}

/** Ticks the topic in this list, adding a row for it if there is none. */
export function tick(list, name, option) {
  let box = [...list.querySelectorAll("[type=checkbox]")].find(({ value }) => value === option.dataset.topic);
  if (!box) {
    box = Object.assign(document.createElement("input"), { type: "checkbox", name, value: option.dataset.topic });
    const row = Object.assign(document.createElement("label"), { className: "offer" });
    row.append(box, option.firstElementChild.cloneNode(true));
    list.append(row);
  }
  box.checked = true;
}

/**
 * Starts handling keys. The page supplies `keys` (its own handlers, by key), `toggle` (ticks or unticks the nth topic),
 * `addTopic` (takes the option chosen in the finder) and `restoreFocus`.
 */
export function start({ keys, addTopic, restoreFocus, toggle }) {
  const finder = topicFinder((option) => {
    addTopic(option);
    say(option.querySelector("b").textContent);
    restoreFocus();
  });

  // Keys wait here while a search or a save is on its way, and then take effect in order.
  const typedAhead = [];
  let searching = false;
  const busy = () => searching || saving();

  function replay() {
    while (typedAhead.length && !busy()) {
      const event = typedAhead.shift();
      if (!handle(event, document.activeElement)) typeInto(document.activeElement, event.key);
    }
  }

  document.addEventListener("keydown", (event) => {
    // A key that is held down repeats, and would accept or skip articles that nobody has seen.
    if (event.repeat && event.key === "Enter") return event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.isComposing || byId("help").open) return;
    if (event.key === "Escape") {
      typedAhead.length = 0;
      searching = false;
      for (const open of document.querySelectorAll(".more [open], .queue[open]")) open.open = false;
      if (byId("find")) byId("find").value = "";
      return restoreFocus();
    }
    if (busy() && REPLAYABLE.test(event.key)) {
      event.preventDefault();
      const startsTooEarly = !searching && !typedAhead.length && DECIDING.test(digitOf(event) ?? event.key);
      if (!event.repeat && !startsTooEarly) typedAhead.push(event);
    } else if (handle(event, event.target)) {
      event.preventDefault();
    }
  });

  document.addEventListener("htmx:beforeSend", ({ target, detail: { xhr } }) => {
    if (!target.closest("#desk")) return;
    xhr.addEventListener("loadend", () => {
      const refused = xhr.status !== 200 || document.querySelector("#desk [role=alert]");
      if (refused || xhr.getResponseHeader("HX-Redirect")) typedAhead.length = 0;
      replay();
    });
  });

  /** Runs the key's action. Returns false if it has none here, so that the browser handles it. */
  function handle(event, target) {
    if (target.id === "find") {
      if (!["Enter", "ArrowUp", "ArrowDown"].includes(event.key)) return false;
      searching = true;
      finder.press(event.key).finally(() => {
        searching = false;
        replay();
      });
      return true;
    }
    if (event.altKey || target.matches(TYPING) || target.closest(".queue form")) return false;
    if (event.key === "Enter" ? target.closest("a, button, summary") : !letterKeys.checked) return false;

    const key = digitOf(event) ?? (event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const control = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
    const act = keys[key] ?? (/^[1-9]$/.test(key) ? () => toggle(key - 1) : control && (() => press(control)));
    if (act && (!event.repeat || ["j", "k"].includes(key))) act();
    return Boolean(act);
  }

  document.addEventListener("click", (event) => {
    // The second click of a double click would land on the next article's button.
    if (event.detail > 1 && event.target.closest("#desk button")) {
      event.preventDefault();
      event.stopPropagation();
    }
    byId(event.target.closest("[data-opens]")?.dataset.opens)?.showModal();
  }, true);

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "desk") say(document.querySelector("#status .said")?.textContent ?? "");
  });
}

/** The digit of a key, found by its position, since a French keyboard needs Shift to type digits. */
const digitOf = ({ key, code }) => (/^[?/]$/.test(key) ? undefined : code.match(/^Digit(\d)$/)?.[1]);

/** Applies a queued key to a form field, as the browser would have done. */
function typeInto(target, key) {
  if (target.matches("[type=checkbox]")) return key === " " && target.click();
  if (!target.matches("input")) return;
  if (key === "Enter") return target.form.requestSubmit();
  if (key.startsWith("Arrow")) return;
  target.value = key === "Backspace" ? target.value.slice(0, -1) : target.value + key;
  target.dispatchEvent(new Event("input", { bubbles: true }));
}

function press(control) {
  if (control.matches("input")) return control.focus();
  control.click();
  if (control.matches("summary")) (control.parentElement.querySelector("input:not([type=hidden])") ?? control).focus();
}

function topicFinder(choose) {
  let latest = Promise.resolve();
  let turn = 0;
  const options = () => [...byId("found").querySelectorAll("[id]")];
  const current = () => byId("found").querySelector("[aria-selected=true]");

  function point(option) {
    current()?.removeAttribute("aria-selected");
    option?.setAttribute("aria-selected", "true");
    if (option) byId("find").setAttribute("aria-activedescendant", option.id);
    else byId("find").removeAttribute("aria-activedescendant");
    option?.scrollIntoView({ block: "nearest" });
  }

  function show(open) {
    byId("found").hidden = !open;
    byId("find").setAttribute("aria-expanded", open);
    if (open) byId("found").scrollIntoView({ block: "nearest" });
    else point(null);
  }

  async function fetchOptions(box, under, mine) {
    const address = `${box.dataset.url}?${new URLSearchParams({ q: box.value, under })}`;
    const answer = await fetch(address, { headers: { "HX-Request": "true" } });
    const html = await answer.text();
    // Raise htmx's error event, so that site.js shows its usual message.
    if (!answer.ok) {
      return htmx.trigger(box, "htmx:responseError", { xhr: { status: answer.status, getResponseHeader() {} } });
    }
    // Answers can overtake each other, so only the last request's is drawn.
    if (mine !== turn || document.activeElement !== box) return;
    byId("found").innerHTML = html;
    show(true);
    point(options().find(({ id }) => id !== "found-up"));
  }

  function load(under = "") {
    const box = byId("find");
    // Clear the selection, so that Enter cannot pick an old result if this search fails.
    point(null);
    latest = fetchOptions(box, under, ++turn).catch(() => htmx.trigger(box, "htmx:sendError"));
  }

  function pick(option) {
    if (!option?.id) return;
    byId("find").value = "";
    if ("under" in option.dataset) load(option.dataset.under);
    else choose(option);
  }

  for (const kind of ["input", "focusin"]) {
    document.addEventListener(kind, ({ target }) => target.id === "find" && load());
  }
  document.addEventListener("focusout", ({ target }) => target.id === "find" && show(false));
  document.addEventListener("mousedown", (event) => {
    if (!event.target.closest("#found")) return;
    event.preventDefault();
    pick(event.target.closest("[role=option]"));
  });

  return {
    async press(key) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[key];
      // Enter may come before the results do, so wait for them.
      await latest;
      if (document.activeElement?.id !== "find") return;
      const all = options();
      if (step) point(all.at((all.indexOf(current()) + step) % all.length));
      else pick(current());
    },
  };
}
