// Short messages: a line that flashes under the piles, and announcements for screen readers.

import { find, nudge, write } from "../lib/dom.js";

const FLASH_MS = 1600;

export class Announcer {
  #timer = 0;
  #flash;
  #liveRegion;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#flash = find(root, ".flash");
    this.#liveRegion = find(root, "[data-announcer]");
  }

  /**
   * @param {string} text
   * @param {number} [ms]
   */
  flash(text, ms = FLASH_MS) {
    write(this.#flash, text);
    nudge(this.#flash, ["scale(0.8)", "scale(1)"], { duration: 160 });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => write(this.#flash, ""), ms);
  }

  /** @param {string} text */
  announce(text) {
    // A new node is read out even when its words are the same as the last one's.
    const line = document.createElement("span");
    write(line, text);
    this.#liveRegion.replaceChildren(line);
  }
}
