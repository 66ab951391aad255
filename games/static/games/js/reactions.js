// The fixed reactions between rounds.

/** @import {Command, State} from "./types.js" */
import { animate, find, findAll, write } from "./dom.js";
import { preferences } from "./preferences.js";
import { sound } from "./sound.js";

const SHOWN_MS = 3000;

export class Reactions {
  /** The time of the opponent's last reaction to be shown. */
  #heardAt = -1;
  #element;
  #opponent;
  #buttons;

  /**
   * @param {HTMLElement} element
   * @param {string} opponent
   * @param {(command: Command) => void} send
   */
  constructor(element, opponent, send) {
    this.#element = element;
    this.#opponent = opponent;
    this.#buttons = findAll(element, "[data-emote]");
    for (const button of this.#buttons) {
      button.addEventListener("click", () => send({ type: "react", emote: button.dataset.emote }));
    }
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  draw({ phase, seat, reactions }, clock) {
    // Hidden without giving up its room, so that the buttons below stay where they are.
    this.#element.classList.toggle("ended", phase === "closed");
    this.#element.hidden = !preferences.reactions;
    const [mine, theirs] = [reactions[seat], reactions[1 - seat]].map((reaction) =>
      reaction && preferences.reactions && clock - reaction.at < SHOWN_MS ? reaction : null,
    );
    for (const button of this.#buttons) button.classList.toggle("sent", button.dataset.emote === mine?.emote);

    const bubble = find(this.#element, ".said");
    const words = this.#buttons.find((button) => button.dataset.emote === theirs?.emote)?.textContent?.trim();
    write(bubble, words ? `${this.#opponent}: ${words}` : "");
    if (!theirs || theirs.at === this.#heardAt) return;
    this.#heardAt = theirs.at;
    sound("pop");
    animate(bubble, { scale: [0.5, 1.1, 1] }, { duration: 300 });
  }
}
