// The table's words: a line that flashes under the piles, and announcements for screen readers.

import { animate, find, write } from "./dom.js";

const FLASH_MS = 1600;

export class Voice {
  #timer = 0;
  #flash;
  #announcer;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#flash = find(root, ".flash");
    this.#announcer = find(root, "[data-announcer]");
  }

  /**
   * @param {string} text
   * @param {number} [ms]
   */
  flash(text, ms = FLASH_MS) {
    write(this.#flash, text);
    animate(this.#flash, { scale: [0.8, 1] }, { duration: 160 });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => write(this.#flash, ""), ms);
  }

  /** @param {string} text */
  announce(text) {
    write(this.#announcer, text);
  }
}
