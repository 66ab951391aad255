// Fingers and the mouse. Each pointer is tracked separately, so two thumbs work at once.

/** @import {Card, Point} from "../lib/types.js" */
/** @import {Hand} from "../play/hand.js" */
import { preferences } from "../lib/preferences.js";
import { timeOf } from "./event-time.js";

// Less than this is a tap with a rolling thumb.
const SLOP_PX = 16;
// Dragging a card this far and back again cancels the play.
const CARRIED_PX = 70;

/**
 * `place` is set while the card has yet to be pressed, for those who play on release.
 * @typedef {{card: Card, start: Point, carried: boolean, place: number | null}} Drag
 */

/**
 * @param {Hand} hand
 * @param {HTMLElement} flipButton
 */
export function listenToTouch(hand, flipButton) {
  const { places, piles, layer } = hand.board;
  /** @type {Map<number, Drag>} */
  const drags = new Map();

  places.forEach((button, place) => {
    button.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      const { onRelease } = preferences;
      // Without Play on release, only a card that fits both piles is picked up, to be aimed.
      const card = onRelease ? hand.pickUp(place, timeOf(event)) : hand.press(place, timeOf(event));
      if (!card) return;
      drags.set(event.pointerId, {
        card,
        start: { x: event.clientX, y: event.clientY },
        carried: false,
        place: onRelease ? place : null,
      });
      layer.hold(card, { x: 0, y: 0 });
      button.setPointerCapture(event.pointerId);
    });
    onClickWithoutPointer(button, (now) => hand.playByKey(place, false, now));
  });

  addEventListener("pointermove", (event) => {
    const drag = drags.get(event.pointerId);
    if (!drag || !hand.holds(drag.card)) return;
    const offset = offsetOf(drag, event);
    drag.carried ||= Math.hypot(offset.x, offset.y) > CARRIED_PX;
    layer.hold(drag.card, offset);
  });

  /** @param {PointerEvent} event */
  const letGo = (event) => {
    const drag = drags.get(event.pointerId);
    if (!drag) return;
    drags.delete(event.pointerId);
    const choices = aim(drag, offsetOf(drag, event), piles.map(centre));
    const played = event.type === "pointerup" && choices.length > 0 && hand.holds(drag.card);
    layer.release(drag.card);
    if (played && (drag.place === null || hand.press(drag.place, timeOf(event)))) {
      hand.drop(drag.card, choices, timeOf(event));
    }
  };
  addEventListener("pointerup", letGo);
  addEventListener("pointercancel", letGo);

  flipButton.addEventListener("pointerdown", (event) => {
    if (event.button === 0) hand.flip(timeOf(event));
  });
  onClickWithoutPointer(flipButton, (now) => hand.flip(now));
}

/**
 * The piles that a gesture could mean, likeliest first.
 * @param {Drag} drag
 * @param {Point} offset
 * @param {Point[]} piles
 */
function aim({ start, carried }, offset, piles) {
  const middle = (piles[0].x + piles[1].x) / 2;
  const distance = Math.hypot(offset.x, offset.y);
  const downwards = offset.y > Math.abs(offset.x);
  if (carried && (distance < CARRIED_PX / 2 || downwards)) return [];
  if (distance < SLOP_PX || downwards) return start.x <= middle ? [0, 1] : [1, 0];
  // A flick stops short, so its line is followed up to the piles.
  const reach = Math.max(1, (start.y - piles[0].y) / Math.max(1, -offset.y));
  return [start.x + offset.x * reach <= middle ? 0 : 1];
}

/**
 * @param {Drag} drag
 * @param {PointerEvent} event
 */
function offsetOf({ start }, event) {
  return { x: event.clientX - start.x, y: event.clientY - start.y };
}

/** @param {HTMLElement} element */
function centre(element) {
  const box = element.getBoundingClientRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * Enter, a switch or a screen reader clicks a button without pressing it first.
 * @param {HTMLElement} button
 * @param {(now: number) => void} act
 */
function onClickWithoutPointer(button, act) {
  button.addEventListener("click", (event) => {
    if (event.detail === 0) act(timeOf(event));
  });
}
