// The whole-code page: moving between rows, selecting them, and ticking a topic for many at once.
import { byId, say, start, tick } from "./desk-keys.js";

const rows = (within = document) => [...within.querySelectorAll(".row:has([name=units]:enabled)")];
const selector = (row) => row.querySelector("[name=units]");
const selected = () => rows().filter((row) => selector(row).checked);
const waiting = (within) => rows(within).filter((row) => row.matches(".waiting"));
let currentId = location.hash.slice(1);
const current = () => rows().find(({ id }) => id === currentId) ?? waiting()[0] ?? rows()[0];
const sectionsUnder = (box) => [...document.querySelectorAll(`.chapter[data-under~="${box.dataset.number}"]`)];
const waitingUnder = (box) => sectionsUnder(box).flatMap((section) => waiting(section));

/** The boxes that select the chapters around the current row, innermost first. */
function chapterBoxes() {
  const numbers = current()?.closest(".chapter").dataset.under.trim().split(" ") ?? [];
  return numbers.reverse().map((number) => document.querySelector(`.whole-chapter[data-number="${number}"]`));
}

function go(row) {
  if (!row) return;
  selector(row).focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

function count() {
  byId("selected").textContent = `(${selected().length})`;
  for (const box of document.querySelectorAll(".whole-chapter")) {
    const inside = waitingUnder(box).map(selector);
    box.disabled = !inside.length;
    box.checked = !box.disabled && inside.every(({ checked }) => checked);
    box.indeterminate = !box.checked && inside.some(({ checked }) => checked);
  }
}

const step = (by) => () => go(rows()[rows().indexOf(current()) + by]);

start({
  restoreFocus: () => go(current()),
  keys: {
    j: step(1),
    k: step(-1),
    a: () => chapterBoxes()[0]?.click(),
    w: () => chapterBoxes().find((box) => !box.checked && !box.disabled)?.click(),
    o: () => current()?.querySelector(".open").click(),
  },
  toggle: (at) => current()?.querySelectorAll(".offer input")[at]?.click(),
  addTopic(option) {
    if (!selected().length && current()) selector(current()).checked = true;
    for (const row of selected()) tick(row.querySelector(".offers"), `topics-${selector(row).value}`, option);
    count();
  },
});

document.addEventListener("focusin", ({ target }) => (currentId = target.closest(".row")?.id ?? currentId));
document.addEventListener("change", ({ target }) => {
  if (!target.closest("#selection .chapter")) return;
  if (target.matches(".whole-chapter")) {
    for (const row of waitingUnder(target)) selector(row).checked = target.checked;
  } else if (target.closest(".offer")) {
    selector(target.closest(".row")).checked = true;
  }
  count();
  say(byId("accept").textContent);
});
document.addEventListener("click", ({ target }) => {
  if (!target.closest("#untick")) return;
  for (const row of selected()) for (const box of row.querySelectorAll(".offer input")) box.checked = false;
});
// afterSwap would be too early: until htmx has settled, each row still has the classes of the row that it replaces.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "desk") return;
  count();
  const later = rows().slice(Math.max(rows().indexOf(current()), 0));
  go(rows().find((row) => row.matches(".first-undone")) ?? later.find((row) => row.matches(".waiting")) ?? current());
});
// The browser drops the focus when it jumps to #unit-N, also on loading, so focus that row again.
for (const arrival of ["load", "hashchange"]) {
  addEventListener(arrival, () => {
    if (!location.hash.startsWith("#unit-")) return;
    currentId = location.hash.slice(1);
    document.querySelector(".chapters")?.removeAttribute("open");
    go(current());
  });
}
count();
// Do not scroll to the first row, so that the page's title stays in sight.
if (current() === rows()[0]) current()?.querySelector("[name=units]").focus({ preventScroll: true });
else go(current());
