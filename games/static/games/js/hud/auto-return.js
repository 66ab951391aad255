// Counts down and returns to the room, once its match has ended.

/** @import {Link, State} from "../lib/types.js" */
import { findAll, write } from "../lib/dom.js";
import { fill, secondsUntil } from "../lib/words.js";

const STAY_MS = 5000;
const STAY_TO_REPORT_MS = 30_000;

export class AutoReturn {
  /** @type {number | null} */
  #endedAt = null;
  #left = false;
  #address;

  /** @param {string} address */
  constructor(address) {
    this.#address = address;
  }

  /**
   * @param {Pick<State, "phase" | "result"> | null} view
   * @param {Link} link
   * @param {boolean} [isReporting] Whether Block or report is open.
   */
  render(view, link, isReporting = false) {
    const now = performance.now();
    const hasEnded = Boolean(view?.result) || view?.phase === "closed";
    // With the server out of reach, leaving would lead to the browser's error page.
    this.#endedAt = hasEnded && link === "open" ? (this.#endedAt ?? now) : null;
    let text = "";
    if (this.#endedAt !== null) {
      const seconds = secondsUntil(
        this.#endedAt + (isReporting ? STAY_TO_REPORT_MS : STAY_MS),
        now,
      );
      text = fill(gettext("Back to the room in %(seconds)s"), { seconds: Math.max(1, seconds) });
      if (!seconds) this.#leave();
    }
    for (const note of findAll(document, "[data-auto-return]")) write(note, text);
  }

  /** Replaces this page in the history, or Back would come here and be sent away again. */
  #leave() {
    if (!this.#left) location.replace(this.#address);
    this.#left = true;
  }
}
