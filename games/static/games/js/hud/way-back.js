// At an arranged table: going back to the page that arranged it, once there is nothing left to play.

/** @import {State} from "../lib/types.js" */
import { findAll, write } from "../lib/dom.js";
import { fill, secondsUntil } from "../lib/words.js";

const STAY_MS = 5000;

export class WayBack {
  /** @type {number | null} */
  #leavesAt = null;
  #left = false;
  #address;

  /** @param {string} address */
  constructor(address) {
    this.#address = address;
  }

  /**
   * @param {State | null} view
   * @param {boolean} mayLeave While it is false, the count is off, and then starts again.
   * @param {number} now
   */
  draw(view, mayLeave, now) {
    const isDone = Boolean(view?.result) || view?.phase === "closed";
    this.#leavesAt = isDone && mayLeave ? (this.#leavesAt ?? now + STAY_MS) : null;
    let text = "";
    if (this.#leavesAt !== null) {
      const seconds = secondsUntil(this.#leavesAt, now);
      text = fill(gettext("Back to the room in %(seconds)s"), { seconds: Math.max(1, seconds) });
      if (!seconds) this.#leave();
    }
    for (const note of findAll(document, "[data-way-back]")) write(note, text);
  }

  /** In this page's place, or Back would come here and bounce off. */
  #leave() {
    if (!this.#left) location.replace(this.#address);
    this.#left = true;
  }
}
