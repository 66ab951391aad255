// Keys. A button with aria-keyshortcuts is pressed by that letter whenever a finger could press it.

/** @import {Hand} from "./hand.js" */
import { findAll } from "./dom.js";

/** @param {Hand} hand */
export function listenToKeys(hand) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
      return;
    // By position, so that Shift and other layouts change nothing.
    const digit = /^(?:Digit|Numpad)([1-5])$/.exec(event.code);
    const flips = event.code === "Space" && hand.game.playing;
    const button = findAll(document, "[aria-keyshortcuts]").find(
      (candidate) =>
        candidate.getAttribute("aria-keyshortcuts") === event.key.toUpperCase() &&
        !candidate.closest("[hidden], [inert]"),
    );
    if (!digit && !flips && !button) return;
    event.preventDefault();
    if (event.repeat) return;
    if (digit) hand.playByKey(Number(digit[1]) - 1, event.shiftKey, event.timeStamp);
    else if (flips) hand.flip(event.timeStamp);
    else button?.click();
  });
}
