// The menu with its switches, and the dialogs that it opens.

/** @import {State} from "../lib/types.js" */
/** @import {Name} from "../lib/preferences.js" */
import { find, findAll } from "../lib/dom.js";
import { focusOnGame } from "../input/focus.js";
import { prefer, preferences } from "../lib/preferences.js";

export class Dialogs {
  #rules = dialog("rules");
  #resign = dialog("resign");
  #menu = dialog("menu");
  #terms = optionalDialog("terms");
  #safety = optionalDialog("safety");
  #all = [...document.querySelectorAll("dialog")];
  #phase = "";
  #offeredRules = false;
  #mute = find(document, "[data-mute]");
  #switches = [...document.querySelectorAll("input")].filter((input) => input.dataset.preference);

  /** @param {() => void} changed Called when a dialog opens or closes, or a preference changes. */
  constructor(changed) {
    /**
     * @param {Name} name
     * @param {boolean} value
     */
    const change = (name, value) => {
      prefer(name, value);
      this.#renderSwitches();
      changed();
    };
    for (const input of this.#switches) {
      input.addEventListener("change", () => change(nameOf(input), input.checked));
    }
    this.#mute.addEventListener("click", () => change("sound", !preferences.sound));
    this.#rules.addEventListener("close", () => prefer("taught", true));
    for (const button of findAll(document, "[data-opens]")) {
      button.addEventListener("click", () => {
        this.#open(dialog(button.dataset.opens ?? ""));
        changed();
      });
    }
    for (const button of findAll(document, "[data-closes]")) {
      button.addEventListener("click", () => button.closest("dialog")?.close());
    }
    this.#menu.addEventListener("click", (event) => {
      // Not the second half of the double tap that opened it.
      if (event.target === this.#menu && this.#menu.querySelector("[data-armed]"))
        this.#menu.close();
    });
    for (const each of this.#all) {
      each.addEventListener("close", () => {
        // The browser gives the focus back to the Menu button, where Space would open it again.
        if (!this.anyOpen && document.activeElement?.matches("[data-opens]")) focusOnGame();
        changed();
      });
    }
    this.#renderSwitches();
  }

  get anyOpen() {
    return this.#all.some(({ open }) => open);
  }

  get isReporting() {
    return Boolean(this.#safety?.open);
  }

  /**
   * @param {State} view
   * @param {boolean} waits Whether the opponent waits for as long as a dialog is open.
   */
  render(view, waits) {
    const canResign = !view.result && view.phase !== "closed";
    find(this.#menu, "[data-opens=resign]").hidden = !canResign;
    if (!canResign) this.#resign.close();
    if (view.phase !== "over") this.#terms?.close();
    if (view.phase === this.#phase) return;
    // A dialog that was opened in a quiet moment must not hide a round that starts, or the end.
    if (!waits && (view.phase === "countdown" || view.phase === "playing")) this.#closeAll();
    // A block may close the table before the name has been reported.
    if (view.phase === "closed") this.#closeAll(this.#safety);
    this.#phase = view.phase;
  }

  /** Shows How to play to a newcomer. Only once: a state can arrive before the close event. */
  teach() {
    if (!preferences.taught && !this.#offeredRules) this.#open(this.#rules);
    this.#offeredRules = true;
  }

  /**
   * One at a time, which input/guard.js relies on.
   * @param {HTMLDialogElement} chosen
   */
  #open(chosen) {
    this.#closeAll(chosen);
    this.#renderSwitches();
    if (!chosen.open) chosen.showModal();
  }

  /** @param {HTMLDialogElement | null} [except] */
  #closeAll(except) {
    for (const each of this.#all) if (each !== except) each.close();
  }

  #renderSwitches() {
    for (const input of this.#switches) input.checked = preferences[nameOf(input)];
    this.#mute.setAttribute("aria-pressed", String(!preferences.sound));
    find(document, ".table").toggleAttribute("data-left-handed", preferences.leftHanded);
  }
}

/** @param {string} id */
function dialog(id) {
  return /** @type {HTMLDialogElement} */ (find(document, `dialog#${id}`));
}

/** @param {string} id */
function optionalDialog(id) {
  return /** @type {HTMLDialogElement | null} */ (document.getElementById(id));
}

/** @param {HTMLElement} input */
function nameOf(input) {
  return /** @type {Name} */ (input.dataset.preference);
}
