// The preset reactions (emotes) between rounds.

/** @import {Command, State} from "../lib/types.js" */
import { find, findAll, nudge, write } from "../lib/dom.js";
import { preferences } from "../lib/preferences.js";
import { sound } from "../lib/sound.js";
import { fill } from "../lib/words.js";

const SHOWN_MS = 3000;

export class Reactions {
  /** The time of the opponent's reaction that is on screen. */
  #shownAt = /** @type {number | undefined} */ (undefined);
  #element;
  #bubble;
  #opponent;
  #buttons;

  /**
   * @param {HTMLElement} sheet
   * @param {() => string} opponent
   * @param {(command: Command) => void} send
   */
  constructor(sheet, opponent, send) {
    this.#element = find(sheet, ".reactions");
    this.#bubble = find(sheet, ".said");
    this.#opponent = opponent;
    this.#buttons = findAll(sheet, "[data-emote]");
    for (const button of this.#buttons) {
      button.addEventListener("click", () => send({ type: "react", emote: button.dataset.emote }));
    }
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  render({ phase, seat, reactions }, clock) {
    // Hidden but still taking up space, so that the buttons below stay where they are.
    this.#element.classList.toggle("ended", phase === "closed");
    this.#element.hidden = !preferences.reactions;
    const [mine, theirs] = [reactions[seat], reactions[1 - seat]].map((reaction) =>
      reaction && preferences.reactions && clock - reaction.at < SHOWN_MS ? reaction : null,
    );
    for (const button of this.#buttons)
      button.classList.toggle("sent", button.dataset.emote === mine?.emote);

    if (theirs?.at === this.#shownAt) return;
    this.#shownAt = theirs?.at;
    const source = this.#buttons.find((button) => button.dataset.emote === theirs?.emote);
    const face = source?.firstElementChild;
    if (!face) return this.#bubble.replaceChildren();
    const words = document.createElement("span");
    const said = { name: this.#opponent(), reaction: source.textContent ?? "" };
    write(words, fill(gettext("%(name)s: %(reaction)s"), said));
    this.#bubble.replaceChildren(face.cloneNode(true), words);
    sound("pop");
    nudge(this.#bubble, ["scale(0.5)", "scale(1.1)", "scale(1)"], { duration: 300 });
  }
}
