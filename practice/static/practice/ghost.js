// The pace of another run, and the gap to it. docs/developing/methods.md has the method.
// No DOM and no clock: every `ms` is a time on the run's own clock, with penalties.

export class Ghost {
  /** How long each of its cards took, and each of its flips, from whatever it did before. */
  #took = /** @type {Record<string, number[]>} */ ({ card: [], flip: [] });
  /** The player's latest card or flip: how many they had made by then, and when. */
  #latest = { steps: 0, ms: 0 };
  #cards;

  /**
   * @param {number[]} cards When each went.
   * @param {number[]} flips
   */
  constructor(cards, flips) {
    this.#cards = cards;
    const steps = [
      ...cards.map((at) => ({ at, kind: "card" })),
      ...flips.map((at) => ({ at, kind: "flip" })),
    ].sort((one, other) => one.at - other.at);
    steps.forEach(({ at, kind }, n) => this.#took[kind].push(at - (steps[n - 1]?.at ?? 0)));
  }

  get time() {
    return this.#cards[this.#cards.length - 1];
  }

  /** @param {number} ms */
  cardsLeft(ms) {
    return this.#cards.filter((at) => at > ms).length;
  }

  /**
   * What the ghost spent on as many cards and as many flips, less what the player did. So a flip
   * that both need moves nothing, wherever in the run each takes it.
   * @param {number} left The player's cards.
   * @param {number} flips
   * @param {number} ms
   */
  lead(left, flips, ms) {
    const { card, flip } = this.#took;
    const played = card.length - left;
    if (played + flips !== this.#latest.steps) this.#latest = { steps: played + flips, ms };
    const spent = [...card.slice(0, played), ...flip.slice(0, flips)].reduce((a, b) => a + b, 0);
    // It holds until the player is late for the next step, whichever that turns out to be.
    const next = Math.max(card[played] ?? 0, flip[flips] ?? 0);
    return spent - Math.max(this.#latest.ms, ms - next);
  }
}
