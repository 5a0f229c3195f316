// The desk: ticks topics for one article, and highlights the words that made the model suggest them.
import { byId, say, start, tick } from "./desk-keys.js";

const boxes = () => [...document.querySelectorAll("#shortlist input")];

function restoreFocus() {
  document.querySelector("#desk h1").focus({ preventScroll: true });
}

/** Highlights the words that weighed most for the topic under the pointer, or else for the ticked topics. */
function showReasons(pointed) {
  const shown = boxes().filter((box) => (pointed ? box === pointed : box.checked));
  const reasons = shown.flatMap((box) => box.dataset.words?.split("|") ?? []);
  for (const mark of document.querySelectorAll("#wording mark")) {
    const words = ` ${mark.textContent.toLowerCase().split(/[^\p{L}\p{N}_]+/u).join(" ")} `;
    mark.classList.toggle("reason", reasons.some((reason) => words.includes(` ${reason} `)));
  }
}

start({
  restoreFocus,
  keys: { d: () => byId("desk").classList.toggle("full-notes") },
  toggle(at) {
    const box = boxes()[at];
    if (!box) return;
    box.click();
    say(`${box.checked ? "✓" : "✗"} ${box.parentElement.querySelector("b").textContent}`);
    // Move the focus off any link or button, so that Enter accepts the topics and does not press that control.
    restoreFocus();
  },
  addTopic(option) {
    tick(byId("shortlist"), "topics", option);
    showReasons();
  },
});

document.addEventListener("change", () => showReasons());
byId("desk").addEventListener("mouseover", ({ target }) => showReasons(target.closest(".offer")?.control));
byId("desk").addEventListener("mouseleave", () => showReasons());
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "desk") return;
  if (target.getBoundingClientRect().top < 0) target.scrollIntoView();
  showReasons();
  restoreFocus();
});
showReasons();
restoreFocus();
