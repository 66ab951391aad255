// What this player sees: the server's last state, with their own unanswered taps laid over it
// (client-side prediction).
// No DOM and no clock: every `now` is a time from the caller.

/** @import {Card, Command, Refusal, State} from "../lib/types.js" */
import { fits } from "./rules.js";
import { ScreenClock } from "./screen-clock.js";

const LOCK_MS = 500;
const DOUBLE_TAP_MS = 350;
// Nobody can have read a card that has been in the hand for less than this.
const UNSEEN_MS = 100;
// A thumb already on its way cannot be stopped when the pile changes under it.
const RACE_GRACE_MS = 400;

/**
 * A play that the server has yet to answer. A `lost` one is sure to be refused, so it is not rendered.
 * @typedef {{card: Card, pile: number, on: Card, lost: boolean}} Pending
 * @typedef {"played" | "choose" | "late" | "wrong" | "ignored"} Outcome
 */

export class Game {
  clock = new ScreenClock();
  /** @type {State | null} */
  #state = null;
  #online = false;
  /** @type {Pending[]} */
  #pending = [];
  #askedToFlip = false;
  #flippedAt = -Infinity;
  #lockedUntil = 0;
  /** For each place in the hand, the card last played from it and when its replacement may be played. */
  #guards = /** @type {Map<number, {card: Card, until: number}>} */ (new Map());
  /** Top cards that the opponent or a flip has just covered. */
  #covered = /** @type {{card: Card, pile: number, at: number}[]} */ ([]);
  #send;

  /** @param {(command: Command) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @returns {State | null} */
  get view() {
    const state = this.#state;
    if (!state) return null;
    const { hand, piles, depths, left, asked } = state;
    const view = {
      ...state,
      hand: [...hand],
      piles: [...piles],
      depths: [...depths],
      left: [...left],
      asked: [...asked],
    };
    for (const { card, pile, lost } of this.#pending) {
      if (lost) continue;
      view.hand[view.hand.indexOf(card)] = null;
      view.piles[pile] = card;
      view.depths[pile] += 1;
      view.left[view.seat] -= 1;
      view.asked[view.seat] = false;
    }
    view.asked[view.seat] ||= this.#askedToFlip;
    return view;
  }

  get playing() {
    return this.#online && this.#state?.phase === "playing";
  }

  /** Whether no card fits, with no refill still to come. */
  get stuck() {
    const hand = this.#state?.hand ?? [];
    return (
      this.playing && !this.#pending.length && hand.every((card) => !this.pilesFor(card).length)
    );
  }

  /** @param {number} now */
  locked(now) {
    return now < this.#lockedUntil;
  }

  /**
   * @param {State} state
   * @param {number} now
   */
  receive(state, now) {
    const [last, shown] = [this.#state, this.view];
    // Versions are compared within one connection: a rebuilt table may start again lower.
    if (last && this.#online && state.version < last.version) return;
    const continues = this.playing && state.phase === "playing" && sameRound(last, state);
    this.#state = state;
    // A reaction counts from when the cards appeared. A later message's jitter must not shift it.
    if (!(last && continues && looksTheSame(last, state))) {
      this.clock.arrived(state.clock, now, continues);
    }
    this.#online = true;
    if (!last || !shown || !continues) return this.#forgetTaps();

    // A slow screen goes on showing the old cards for a while.
    const shownAt = now + this.clock.drawDelay;
    this.#pending = this.#pending.filter((play) => state.hand.includes(play.card));
    this.#markLost();
    const confirmed = state.asked[state.seat] && this.#pending.length === 0;
    if (confirmed || state.flips !== last.flips) this.#askedToFlip = false;
    if (state.flips !== last.flips) this.#flippedAt = shownAt;

    for (const [place, guard] of this.#guards) {
      if (state.hand[place] !== last.hand[place])
        guard.until = Math.max(guard.until, shownAt + UNSEEN_MS);
    }
    const tops = this.view?.piles ?? [];
    this.#covered = this.#covered.filter(({ at }) => now - at < RACE_GRACE_MS);
    shown.piles.forEach((card, pile) => {
      if (card && card !== tops[pile]) this.#covered.push({ card, pile, at: shownAt });
    });
  }

  /**
   * Takes a refused card back, with any run built on it.
   * @param {Refusal} refusal
   * @param {number} now
   * @returns {boolean} Whether to tell the player: only for the first card of a refused run.
   */
  refuse(refusal, now) {
    const play = this.#pending.find(({ card }) => card === refusal.card);
    if (!play) return false;
    const shown = this.view?.piles[play.pile];
    this.#pending = this.#pending.filter((other) => other !== play);
    this.#markLost();
    if (shown && !play.lost) this.#covered.push({ card: shown, pile: play.pile, at: now });
    return !this.#state?.hand.includes(play.on);
  }

  disconnect() {
    this.#online = false;
    this.#forgetTaps();
  }

  /**
   * The piles on which a card can be played now.
   * @param {Card | null} card
   */
  pilesFor(card) {
    const tops = this.playing ? (this.view?.piles ?? []) : [];
    return tops.flatMap((top, pile) => (card && top && fits(this.#state, card, top) ? [pile] : []));
  }

  /**
   * False while the hand is locked, and for a refill under the second half of a double tap.
   * @param {number} place
   * @param {number} now
   */
  canPress(place, now) {
    const guard = this.#guards.get(place);
    const refilled = guard && now < guard.until && guard.card !== this.view?.hand[place];
    return this.playing && !this.locked(now) && !refilled;
  }

  /**
   * A finger or key lands on a place in the hand. After "choose", the caller picks a pile to `play`.
   * @param {number} place
   * @param {number} now
   * @returns {Outcome}
   */
  press(place, now) {
    const card = this.view?.hand[place];
    if (!card || !this.canPress(place, now)) return "ignored";
    const secondTap = now < (this.#guards.get(place)?.until ?? -Infinity);

    const piles = this.pilesFor(card);
    if (piles.length === 2) return "choose";
    if (piles.length === 1) return this.play(card, piles[0], now);
    if (secondTap) return "ignored";

    const missed = this.#covered.find(
      (top) => now - top.at < RACE_GRACE_MS && fits(this.#state, card, top.card),
    );
    if (missed) {
      // Sent although it is lost, because the answer says by how much.
      this.#submit({ card, pile: missed.pile, on: missed.card, lost: true }, place, now);
      return "late";
    }
    this.#lockedUntil = now + LOCK_MS;
    return "wrong";
  }

  /**
   * @param {Card} card
   * @param {number} pile
   * @param {number} now
   * @returns {Outcome}
   */
  play(card, pile, now) {
    const view = this.view;
    const on = view?.piles[pile];
    if (!this.playing || !on || !view.hand.includes(card)) return "ignored";
    if (!fits(this.#state, card, on)) return "late";
    this.#askedToFlip = false;
    this.#submit({ card, pile, on, lost: false }, view.hand.indexOf(card), now);
    return "played";
  }

  /** @param {number} now */
  flip(now) {
    const view = this.view;
    // The second half of a double tap must not ask to bury the cards that the first turned up.
    if (!view || !this.playing || now - this.#flippedAt < DOUBLE_TAP_MS) return;
    // Sent on every press: asking twice is harmless, and a request can be lost with the store.
    this.#askedToFlip = true;
    this.#send({ type: "flip", flips: view.flips, at: this.clock.read(now) });
  }

  /** The server dropped some message, so Flip goes back to what it has confirmed. */
  resetFlip() {
    this.#askedToFlip = false;
  }

  /**
   * @param {Pending} play
   * @param {number} place
   * @param {number} now
   */
  #submit(play, place, now) {
    const { card, pile, on } = play;
    this.#pending.push(play);
    this.#guards.set(place, { card, until: now + DOUBLE_TAP_MS });
    this.#send({ type: "play", card, pile, on, at: this.clock.read(now) });
  }

  #markLost() {
    const tops = [...(this.#state?.piles ?? [])];
    for (const play of this.#pending) {
      play.lost ||= tops[play.pile] !== play.on;
      if (!play.lost) tops[play.pile] = play.card;
    }
  }

  #forgetTaps() {
    this.#pending = [];
    this.#covered = [];
    this.#guards.clear();
    this.#askedToFlip = false;
    this.#lockedUntil = 0;
  }
}

/**
 * @param {State | null} one
 * @param {State} other
 */
function sameRound(one, other) {
  return one?.match === other.match && one.round === other.round;
}

/**
 * @param {State} before
 * @param {State} after
 */
function looksTheSame(before, after) {
  const shown = (/** @type {State} */ { piles, hand, asked }) => String([piles, hand, asked]);
  return shown(before) === shown(after);
}
