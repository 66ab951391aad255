// The menu with its switches, the question before resigning, and How to play.

/** @import {State} from "./types.js" */
/** @import {Name} from "./preferences.js" */
import { find, findAll } from "./dom.js";
import { prefer, preferences } from "./preferences.js";

export class Dialogs {
  #rules = dialog("rules");
  #resign = dialog("resign");
  #menu = dialog("menu");
  #phase = "";
  #mute = find(document, "[data-mute]");
  #switches = [...document.querySelectorAll("input")].filter((input) => input.dataset.preference);

  /** @param {() => void} changed Called when a preference has changed. */
  constructor(changed) {
    /**
     * @param {Name} name
     * @param {boolean} value
     */
    const change = (name, value) => {
      prefer(name, value);
      this.#drawSwitches();
      changed();
    };
    for (const input of this.#switches) {
      input.addEventListener("change", () => change(nameOf(input), input.checked));
    }
    this.#mute.addEventListener("click", () => change("sound", !preferences.sound));
    this.#rules.addEventListener("close", () => change("taught", true));
    for (const button of findAll(document, "[data-opens]")) {
      button.addEventListener("click", () => {
        this.#menu.close();
        dialog(button.dataset.opens ?? "").showModal();
      });
    }
    for (const button of findAll(document, "[data-closes]")) {
      button.addEventListener("click", () => button.closest("dialog")?.close());
    }
    this.#menu.addEventListener("click", (event) => {
      if (event.target === this.#menu) this.#menu.close();
    });
    this.#drawSwitches();
  }

  /**
   * @param {State} view
   * @param {boolean} online
   */
  draw(view, online) {
    const canResign = online && !view.result && view.phase !== "closed";
    find(this.#menu, "[data-opens=resign]").hidden = !canResign;
    if (!canResign) this.#resign.close();
    // The rules hold up the first deal, and must never hide a running round.
    if (view.phase !== "waiting") this.#rules.close();
    if (view.phase !== this.#phase && view.phase === "countdown") this.#menu.close();
    this.#phase = view.phase;
  }

  /** Shows How to play to a newcomer, and says whether they are still to read it. */
  teach() {
    if (!preferences.taught && !this.#rules.open) this.#rules.showModal();
    return !preferences.taught;
  }

  #drawSwitches() {
    for (const input of this.#switches) input.checked = preferences[nameOf(input)];
    this.#mute.setAttribute("aria-pressed", String(!preferences.sound));
  }
}

/** @param {string} id */
function dialog(id) {
  return /** @type {HTMLDialogElement} */ (find(document, `dialog#${id}`));
}

/** @param {HTMLElement} input */
function nameOf(input) {
  return /** @type {Name} */ (input.dataset.preference);
}
