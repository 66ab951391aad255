// Keeps the keyboard's focus on something useful as sheets and buttons come and go.

import { findAll } from "../lib/dom.js";

/** What had the focus last, and the group around it, which may outlast it. */
let last = /** @type {{control: Element, group?: Element | null} | null} */ (null);

addEventListener("focusin", ({ target }) => {
  if (!(target instanceof Element)) return;
  last = { control: target, group: target.parentElement?.closest("[tabindex]") };
});

/** Focuses the result sheet if it is showing, or else the hand. */
export function focusOnGame() {
  // A sheet comes later in the page than the hand that it covers.
  const shown = findAll(document, "[data-takes-focus]").filter(canTakeFocus);
  shown.pop()?.focus({ preventScroll: true });
}

/** Call after every render, which may have hidden, replaced or disabled the focused control. */
export function keepFocus() {
  if (!last || canTakeFocus(last.control)) return;
  const next = document.querySelector("dialog[open] [autofocus]") ?? last.group;
  last = null;
  if (next instanceof HTMLElement && canTakeFocus(next)) next.focus({ preventScroll: true });
  else focusOnGame();
}

/** @param {Element} element */
function canTakeFocus(element) {
  if (!element.getClientRects().length || element.matches(":disabled")) return false;
  return getComputedStyle(element).visibility === "visible";
}
