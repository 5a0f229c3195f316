// The desk: one article, its ticks, and the words that speak for the ticked topics.
import { byId, say, start, tick } from "./desk-keys.js";

const boxes = () => [...document.querySelectorAll("#shortlist input")];

function rest() {
  document.querySelector("#desk h1").focus({ preventScroll: true });
}

/** For the topic that is pointed at, or else for the ticked ones. */
function showReasons(pointed) {
  const shown = boxes().filter((box) => (pointed ? box === pointed : box.checked));
  const reasons = shown.flatMap((box) => box.dataset.words?.split("|") ?? []);
  for (const mark of document.querySelectorAll("#wording mark")) {
    const words = ` ${mark.textContent.toLowerCase().split(/[^\p{L}\p{N}_]+/u).join(" ")} `;
    mark.classList.toggle("reason", reasons.some((reason) => words.includes(` ${reason} `)));
  }
}

start({
  rest,
  keys: { d: () => byId("desk").classList.toggle("full-notes") },
  toggle(at) {
    const box = boxes()[at];
    if (!box) return;
    box.click();
    say(`${box.checked ? "✓" : "✗"} ${box.parentElement.querySelector("b").textContent}`);
    // Enter on a link or a button that had the focus would press that, and not accept.
    rest();
  },
  adopt(option) {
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
  rest();
});
showReasons();
rest();
