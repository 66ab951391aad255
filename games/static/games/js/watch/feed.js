// What a spectator knows of one table: the latest public state, its clock and its last close race.

/** @import {PublicState} from "../lib/types.js" */
import { Connection } from "../play/connection.js";

const RACE_SHOWN_MS = 4000;

export class Feed {
  /** @type {PublicState | null} */
  #state = null;
  /** The table's clock, and when this screen heard it. */
  #heard = { clock: 0, at: 0 };
  #racedAt = -Infinity;
  #connection;

  /**
   * @param {string} path
   * @param {() => void} changed
   * @param {(key: string) => void} [names]
   */
  constructor(path, changed, names) {
    this.#connection = new Connection(path, {
      state: (state) => {
        this.#receive(/** @type {PublicState} */ (/** @type {unknown} */ (state)));
        changed();
      },
      heartbeat: (clock) => this.#setClock(clock),
      down: changed,
      names,
    });
  }

  open() {
    this.#connection.open();
  }

  close() {
    this.#connection.close();
  }

  get link() {
    return this.#connection.link;
  }

  /** Offline, the piles are covered, so that old cards do not pass for live ones. */
  get state() {
    const state = this.#state;
    const isStale = state?.phase === "playing" && this.link !== "open";
    return isStale
      ? /** @type {PublicState} */ ({ ...state, phase: "paused", piles: [null, null] })
      : state;
  }

  get clock() {
    return this.#heard.clock + Math.round(performance.now() - this.#heard.at);
  }

  /** The latest close race, for a few seconds after it. */
  get race() {
    return performance.now() - this.#racedAt < RACE_SHOWN_MS ? (this.#state?.race ?? null) : null;
  }

  /** @param {PublicState} state */
  #receive(state) {
    // A race in the first state may be long past.
    if (this.#state && state.race && state.race.at !== this.#state.race?.at) {
      this.#racedAt = performance.now();
    }
    this.#state = state;
    this.#setClock(state.clock);
  }

  /** @param {number} clock */
  #setClock(clock) {
    this.#heard = { clock, at: performance.now() };
  }
}
