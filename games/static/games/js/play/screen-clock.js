// The table's time as this screen shows it, and how far the screen lags.
// docs/developing/fairness.md explains the method. Every `now` is a time from the caller.

// The most that the server allows for. A frame that is later, or never comes, counts as this late.
const MAX_DELAY_MS = 200;
// Few, so that the slow frames of a page that is still loading are soon forgotten.
const SAMPLES = 20;
const USUAL = 0.85;
// How long a tap may wait to be handled: see input/event-time.js.
const REMEMBERED_MS = 1000;

/** @typedef {{clock: number, arrivedAt: number, shownAt: number | null}} Showing */

export class ScreenClock {
  /** Recent states that showed something new, oldest first. */
  #showings = /** @type {Showing[]} */ ([]);
  #draws = /** @type {number[]} */ ([]);
  #inputs = /** @type {number[]} */ ([]);

  /** The clock of the last state that showed something new. */
  get latest() {
    return this.#showings[this.#showings.length - 1]?.clock ?? 0;
  }

  /** How long a state takes to reach the screen, at the slow end of what is usual. */
  get drawDelay() {
    return slowEnd(this.#draws);
  }

  /**
   * The time runs on from the last state that had been drawn by `now`, and waits at the next one's.
   * @param {number} now
   */
  read(now) {
    let time = this.#showings[0]?.clock ?? 0;
    for (const { clock, arrivedAt, shownAt } of this.#showings) {
      const since = now - (shownAt ?? arrivedAt + MAX_DELAY_MS);
      if (since < 0) return Math.min(time, clock);
      time = clock + Math.round(since);
    }
    return time;
  }

  /**
   * For a pong. Its `at` stops short of any tap that has been made but not yet handled.
   * @param {number} now
   */
  report(now) {
    const inputDelay = slowEnd(this.#inputs);
    return { at: this.read(now - inputDelay), screen: this.drawDelay + inputDelay };
  }

  /**
   * A state with something new to show has arrived.
   * @param {number} clock
   * @param {number} now
   * @param {boolean} continues Whether the player may still be reacting to the one before.
   */
  arrived(clock, now, continues) {
    const isNeeded = (/** @type {Showing} */ _, /** @type {number} */ index) =>
      continues && now - (this.#showings[index + 1]?.arrivedAt ?? now) < REMEMBERED_MS;
    this.#showings = [...this.#showings.filter(isNeeded), { clock, arrivedAt: now, shownAt: null }];
  }

  /**
   * Every state that has arrived is on the screen.
   * @param {number} now
   */
  drawn(now) {
    for (const showing of this.#showings) {
      if (showing.shownAt !== null) continue;
      const delay = Math.min(now - showing.arrivedAt, MAX_DELAY_MS);
      showing.shownAt = showing.arrivedAt + delay;
      note(this.#draws, delay);
    }
  }

  /** @param {number} ms From a finger or key going down until the page heard of it. */
  noteInputDelay(ms) {
    note(this.#inputs, Math.min(ms, MAX_DELAY_MS));
  }
}

/**
 * @param {number[]} samples
 * @param {number} ms
 */
function note(samples, ms) {
  if (samples.push(ms) > SAMPLES) samples.shift();
}

/**
 * Never the slowest of several: the server's credit is for those.
 * @param {number[]} samples
 */
function slowEnd(samples) {
  const sorted = [...samples].sort((a, b) => a - b);
  return Math.round(sorted[Math.floor(USUAL * (sorted.length - 1))] ?? 0);
}
