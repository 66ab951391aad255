// What the player has asked for, other than a card or a flip. Each request is kept until a state
// shows that it was granted or no longer applies, and is sent again on every new connection.

/** @import {Command, State} from "../lib/types.js" */

/** @typedef {"resign" | "claim" | "rematch" | "hold" | "ready"} Kind */

const IN_MATCH = ["countdown", "playing", "paused", "between"];

/**
 * Whether a request that was made in `then` is still wanted in `now`.
 * @type {Record<Kind, (now: State, then: State) => boolean>}
 */
const IS_STILL_WANTED = {
  resign: (now) => !now.result,
  claim: (now, then) =>
    now.claim?.seat === now.seat &&
    now.claim.prize === then.claim?.prize &&
    now.round === then.round,
  // The server drops this one whenever its player leaves, so it is kept even once confirmed.
  rematch: (now) => now.phase === "over",
  hold: (now) => IN_MATCH.includes(now.phase) && !now.holding[now.seat],
  ready: (now, then) =>
    now.holding[now.seat] ||
    (now.phase === "between" && now.round === then.round && !now.ready_next[now.seat]),
};

export class Requests {
  /** @type {Map<Kind, {then: State, command: Command}>} */
  #kept = new Map();
  /** @type {State | null} */
  #state = null;
  #mustResend = false;
  #send;

  /** @param {(command: Command) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * @param {Kind} kind
   * @param {object} [fields]
   */
  make(kind, fields = {}) {
    if (!this.#state) return;
    if (kind === "hold") this.#kept.delete("ready");
    if (kind === "ready") this.#kept.delete("hold");
    const command = { type: kind, ...fields };
    this.#kept.set(kind, { then: this.#state, command });
    this.#send(command);
  }

  /**
   * Like `make`, but a request that is still pending is sent again unchanged.
   * @param {Kind} kind
   * @param {object} fields
   */
  repeat(kind, fields) {
    this.make(kind, this.#kept.get(kind)?.command ?? fields);
  }

  /** @param {Kind} kind */
  has(kind) {
    return this.#kept.has(kind);
  }

  /** @param {Kind} kind */
  drop(kind) {
    this.#kept.delete(kind);
  }

  /** Call when the link went down or the server dropped a message: any may have been lost. */
  resendLater() {
    this.#mustResend = true;
  }

  /** @param {State} state */
  receive(state) {
    this.#state = state;
    // A silent socket loses its seat without closing. Nothing is sent again until it has it back.
    const seated = state.here[state.seat];
    for (const [kind, { then, command }] of this.#kept) {
      const isWanted =
        state.match === then.match &&
        state.phase !== "closed" &&
        IS_STILL_WANTED[kind](state, then);
      if (!isWanted) this.#kept.delete(kind);
      else if (this.#mustResend && seated) this.#send(command);
    }
    this.#mustResend = !seated;
  }
}
