// The desk's keys.
const byId = (id) => document.getElementById(id);

function adopt(box) {
  const listed = [...byId("shortlist").elements].find((other) => other.value === box.value);
  if (!listed) byId("shortlist").append(box.closest("label"));
  (listed ?? box).checked = true;
  byId("found").replaceChildren();
  byId("find").value = "";
  document.querySelector("#desk h1").focus();
}

document.addEventListener("change", ({ target }) => target.closest("#found") && adopt(target));

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.id === "find") {
    const first = document.querySelector("#found input");
    if (event.key === "Enter" && first) adopt(first);
    return;
  }
  if (event.key === "Enter" && !event.target.closest("a, button, summary")) byId("decision")?.requestSubmit();
  else if (/^[1-5]$/.test(event.key)) byId("shortlist")?.elements[event.key - 1]?.click();
  else if (event.key === "/") byId("find")?.focus();
  else if (event.key === "u") byId("undo")?.click();
  else return;
  event.preventDefault();
});
