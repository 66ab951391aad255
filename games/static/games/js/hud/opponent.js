// The opponent's name. A person may change theirs, and a bot's changes with its level.

/** @import {State} from "../lib/types.js" */
import { asName, find, findAll } from "../lib/dom.js";
import { followNames } from "./names.js";

/** @param {string} level */
export function botName(level) {
  return find(document, `[data-bot-name][value=${level}]`).dataset.botName ?? "";
}

export class Opponent {
  #plate;
  #name;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#plate = find(root, ".seat.far .name");
    this.#name = this.#plate.textContent ?? "";
  }

  /** Marked by `asName`, for use in a sentence. */
  get name() {
    return asName(this.#name);
  }

  /** @param {string} key */
  followNames(key) {
    followNames(key, () => {
      const old = this.name;
      this.#name = this.#plate.textContent ?? "";
      // Some sentences, such as a result, are written only once.
      for (const node of findAll(document, "bdi:not(h1 *)")) {
        if (asName(node.textContent ?? "") === old) node.textContent = this.#name;
      }
    });
  }

  /** @param {State} state */
  follow({ terms: { level } }) {
    const name = level ? botName(level) : this.#name;
    if (name === this.#name) return;
    document.title = document.title.replace(this.#name, name);
    for (const node of [this.#plate, find(document, "h1 bdi:last-of-type")])
      node.textContent = name;
    this.#name = name;
  }
}
