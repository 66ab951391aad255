// Guards against stray taps on whatever appears over the cards. A control in a [data-overlay] is
// "armed", and takes a press, only once it has been visible and still for long enough to be seen.
// An open dialog covers everything else, the cards included.

import { findAll } from "../lib/dom.js";

const SEEN_MS = 600;
// Taps this close together mean that the player is still playing, so each delays the arming.
const RAPID_TAP_MS = 400;
const MAX_WAIT_MS = 3000;
// A click this soon after a finger or a key came up belongs to that press.
const CLICK_LAG_MS = 400;
const CONTROLS = "a, button, label, summary";

/** @typedef {{place: string, since: number, armedAt: number}} Arming */

export class Guard {
  /** @type {Map<Element, Arming>} */
  #seen = new Map();
  #press = { began: 0, ended: -Infinity };
  /** When a dialog was last seen open. */
  #coveredAt = -Infinity;

  constructor() {
    const early = { capture: true };
    addEventListener("pointerdown", () => this.#pressed(), early);
    addEventListener("pointerdown", (event) => this.#shieldCards(event), early);
    addEventListener("keydown", (event) => this.#keyPressed(event), early);
    for (const type of ["pointerup", "pointercancel", "keyup"]) {
      addEventListener(type, () => (this.#press.ended = performance.now()), early);
    }
    addEventListener("click", (event) => this.#filterClick(event), early);
  }

  /** Call after every render, and often besides. A control that it has not seen takes no press. */
  watch() {
    const now = performance.now();
    const seen = new Map();
    const dialog = document.querySelector("dialog[open]");
    if (dialog) this.#coveredAt = now;
    // Measuring a control lays the page out, so in ordinary play there must be none to measure.
    for (const overlay of findAll(document, "[data-overlay]:not([hidden], dialog:not([open]))")) {
      if (dialog && overlay !== dialog) continue;
      const fadeMs = Number(overlay.dataset.overlay);
      for (const control of findAll(overlay, CONTROLS)) {
        if (!control.getClientRects().length) continue;
        // Layout, not the screen: scrolling a sheet or pressing a button moves nothing.
        const place = `${control.offsetLeft},${control.offsetTop}`;
        const last = this.#seen.get(control);
        const armedAt = Math.max(now + SEEN_MS, last?.armedAt ?? now + fadeMs + SEEN_MS);
        seen.set(control, last?.place === place ? last : { place, since: now, armedAt });
      }
    }
    for (const control of new Set([...this.#seen.keys(), ...seen.keys()])) {
      control.toggleAttribute("data-armed", now >= (seen.get(control)?.armedAt ?? Infinity));
    }
    this.#seen = seen;
  }

  /** @param {KeyboardEvent} event */
  #keyPressed({ key, repeat }) {
    if (!repeat && key !== "Tab" && key !== "Shift") this.#pressed();
  }

  #pressed() {
    const now = performance.now();
    this.#press = { began: now, ended: -Infinity };
    for (const arming of this.#seen.values()) {
      if (now >= arming.armedAt) continue;
      const quiet = Math.min(now + RAPID_TAP_MS, arming.since + MAX_WAIT_MS);
      arming.armedAt = Math.max(arming.armedAt, quiet);
    }
  }

  /**
   * The second half of a double tap that closed a dialog must not land on a card or on Flip.
   * @param {PointerEvent} event
   */
  #shieldCards(event) {
    const onGame = event.target instanceof Element && event.target.closest(".hand, .flip");
    if (onGame && performance.now() - this.#coveredAt < RAPID_TAP_MS) event.stopPropagation();
  }

  /** @param {MouseEvent} event */
  #filterClick(event) {
    const control = event.target instanceof Element && event.target.closest(CONTROLS);
    if (!control || !control.closest("[data-overlay]")) return;
    this.watch();
    const now = performance.now();
    // A screen reader or a switch clicks with no press before it.
    const began = now - this.#press.ended < CLICK_LAG_MS ? this.#press.began : now;
    if (began >= (this.#seen.get(control)?.armedAt ?? Infinity)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
