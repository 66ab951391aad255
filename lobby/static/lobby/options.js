// Table options are for one game, and their panel is usually closed. So it says when one is set,
// and Back finds them cleared.

const panel = /** @type {HTMLDetailsElement} */ (document.getElementById("options"));
const badge = /** @type {HTMLElement} */ (document.getElementById("options-changed"));
const boxes = [...panel.querySelectorAll("input")];
const choices = [...panel.querySelectorAll("option")];

function showIfChanged() {
  badge.hidden =
    boxes.every((box) => box.checked === box.defaultChecked) &&
    choices.every((choice) => !choice.defaultSelected || choice.selected);
}

function clear() {
  for (const box of boxes) box.checked = box.defaultChecked;
  for (const choice of choices) choice.selected = choice.defaultSelected;
  showIfChanged();
}

panel.addEventListener("change", showIfChanged);
// Whatever `autocomplete` says, the back-forward cache keeps every field and Safari refills a
// <select>. A panel that is open when the page has only just loaded is one being filled in.
addEventListener("pageshow", (event) =>
  event.persisted || !panel.open ? clear() : showIfChanged(),
);
