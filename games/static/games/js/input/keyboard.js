// Keys. A button with aria-keyshortcuts is pressed by that letter whenever a finger could press it.

/** @import {Hand} from "../play/hand.js" */
/** @import {Announcer} from "../hud/announcer.js" */
import { describeHand, describePiles } from "../hud/feedback.js";
import { findAll } from "../lib/dom.js";
import { timeOf } from "./event-time.js";

/**
 * @param {Hand} hand
 * @param {Announcer} announcer
 */
export function listenToKeys(hand, announcer) {
  let spaceTaken = false;

  /**
   * What a key does just now, if anything.
   * @param {KeyboardEvent} event
   * @returns {(() => void) | undefined}
   */
  function actionOf(event) {
    const [name, now, view] = [nameOf(event), timeOf(event), hand.game.view];
    const focused = document.activeElement?.closest("a, button");
    const onCard = hand.board.places.findIndex((place) => place === focused);
    const place = name === "Space" ? onCard : "12345".indexOf(name);
    if (place >= 0) return () => hand.playByKey(place, event.shiftKey, now);
    if (name === "F" || (name === "Space" && !focused)) return () => hand.flip(now);
    if (name === "P" && view) return () => announcer.announce(describePiles(view));
    if (name === "H" && view) return () => announcer.announce(describeHand(view));
    const button = findAll(document, `[aria-keyshortcuts="${name}"]`).find(
      (candidate) => !candidate.closest("[hidden]"),
    );
    return button && (() => button.click());
  }

  addEventListener("keydown", (event) => {
    const forOthers = event.ctrlKey || event.metaKey || event.altKey;
    const action = forOthers || document.querySelector("dialog[open]") ? null : actionOf(event);
    if (nameOf(event) === "Space") spaceTaken = Boolean(action);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
  // Some browsers click the focused button on Space's keyup, even if its keydown was cancelled.
  addEventListener("keyup", (event) => {
    if (spaceTaken && nameOf(event) === "Space") event.preventDefault();
  });
  // Only Tab gives a control the focus. After a click, Space should still flip.
  addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest(".table button")) {
      event.preventDefault();
    }
  });
}

/**
 * Digits go by position, so that Shift and AZERTY change nothing. A letter goes by what is printed
 * on it, or by position on a layout with no Latin letters.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, code }) {
  if (key === " ") return "Space";
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code);
  const printed = /^[a-z\d]$/i.exec(key);
  const position = /^\P{ASCII}/u.test(key) ? /^Key(.)$/.exec(code) : null;
  return digit?.[1] ?? printed?.[0].toUpperCase() ?? position?.[1] ?? "Other";
}
