// What a press does, whether it came from a finger or a key, with its sound and animation.

/** @import {Card, Refusal} from "../lib/types.js" */
/** @import {Board} from "../board/board.js" */
/** @import {Game, Outcome} from "./game.js" */
/** @import {Announcer} from "../hud/announcer.js" */
import { preferences } from "../lib/preferences.js";
import { sound } from "../lib/sound.js";
import { fill } from "../lib/words.js";

/** @type {Record<string, string | undefined>} */
const REASONS = {
  // Translators: The other player’s card reached the pile first.
  beaten: gettext("Beaten to it"),
  does_not_fit: gettext("Doesn’t fit"),
  locked: gettext("Too many wrong cards. Wait a moment"),
  unavailable: gettext("The server missed that one. Try again"),
};
const SHAKE = [-8, 7, -5, 3].map((x) => ({ x, y: 0 }));
const HOP = [{ x: 0, y: -28 }];

export class Hand {
  #announcer;
  #render;

  /**
   * @param {Game} game
   * @param {Board} board
   * @param {Announcer} announcer
   * @param {() => void} render
   */
  constructor(game, board, announcer, render) {
    this.game = game;
    this.board = board;
    this.#announcer = announcer;
    this.#render = render;
  }

  /** @param {Card} card */
  holds(card) {
    return this.game.playing && Boolean(this.game.view?.hand.includes(card));
  }

  /**
   * @param {number} place
   * @param {number} now
   * @returns {Card | null} The card, if it fits both piles and waits for a `drop`.
   */
  press(place, now) {
    const card = this.game.view?.hand[place];
    if (!card) return null;
    const outcome = this.game.press(place, now);
    this.#showOutcome(card, outcome);
    return outcome === "choose" ? card : null;
  }

  /**
   * For playing on release: the card that a finger may pick up from this place.
   * @param {number} place
   * @param {number} now
   */
  pickUp(place, now) {
    return this.game.canPress(place, now) ? (this.game.view?.hand[place] ?? null) : null;
  }

  /**
   * @param {Card} card
   * @param {number[]} choices Piles, best first. They may have changed since the press.
   * @param {number} now
   */
  drop(card, choices, now) {
    const open = this.game.pilesFor(card);
    const pile = choices.find((choice) => open.includes(choice)) ?? choices[0];
    this.#showOutcome(card, this.game.play(card, pile, now));
  }

  /**
   * @param {number} place
   * @param {boolean} farther Whether a card that fits both piles goes to the farther one.
   * @param {number} now
   */
  playByKey(place, farther, now) {
    const card = this.press(place, now);
    const nearer = place <= 2 ? 0 : 1;
    if (card) this.drop(card, [farther ? 1 - nearer : nearer], now);
  }

  /** @param {number} now */
  flip(now) {
    this.game.flip(now);
    this.#render();
  }

  /**
   * @param {Refusal} refusal
   * @param {number} now
   */
  refused(refusal, now) {
    const news = this.game.refuse(refusal, now);
    this.#render();
    const reason = reasonFor(refusal);
    if (!news || !reason) return;
    this.#announcer.flash(reason);
    sound("beaten");
  }

  /**
   * Shows the lock and the hints.
   * @param {number} now
   */
  render(now) {
    const locked = this.game.locked(now);
    this.game.view?.hand.forEach((card, place) => {
      const hinted = preferences.hints && this.game.pilesFor(card).length > 0;
      const button = this.board.places[place];
      button.setAttribute("aria-disabled", String(locked || !card || !this.game.playing));
      button.classList.toggle("hinted", hinted && !locked);
      if (card) this.board.layer.node(card)?.classList.toggle("locked", locked);
    });
    for (const top of this.game.view?.piles ?? []) {
      if (top) this.board.layer.node(top)?.classList.remove("locked");
    }
  }

  /**
   * @param {Card} card
   * @param {Outcome} outcome
   */
  #showOutcome(card, outcome) {
    this.#render();
    if (outcome === "played") {
      sound("play");
    } else if (outcome === "wrong") {
      this.#announcer.flash(gettext("Doesn’t fit"), 900);
      sound("wrong");
      this.board.layer.shake(card, SHAKE, { duration: 320, easing: "linear" });
    } else if (outcome === "late") {
      this.#announcer.flash(gettext("Beaten to it"));
      this.board.layer.shake(card, HOP, { duration: 260 });
    }
  }
}

/** @param {Refusal} refusal */
function reasonFor({ why, by_ms, early_ms }) {
  if (early_ms) {
    return fill(gettext("You were %(ms)s ms quicker, but your tap was held up"), { ms: early_ms });
  }
  if (typeof by_ms !== "number") return REASONS[why];
  return by_ms
    ? fill(gettext("Beaten by %(ms)s ms"), { ms: by_ms })
    : gettext("Beaten by under 1 ms");
}
