// Tells when changes to the page have been drawn. No event says so in every browser, but each paints
// straight after a frame's callbacks, so whatever runs next comes just after the paint.

export class Frames {
  /** @type {"idle" | "requested" | "painting"} */
  #stage = "idle";
  #drawn;

  /** @param {(now: number) => void} drawn */
  constructor(drawn) {
    this.#drawn = drawn;
  }

  /** The page has changed. */
  request() {
    if (this.#stage === "requested") return;
    this.#stage = "requested";
    requestAnimationFrame(() => {
      this.#stage = "painting";
      setTimeout(() => this.check());
    });
  }

  /** Call before any long work, which may have got ahead of the timer and would delay it. */
  check() {
    if (this.#stage !== "painting") return;
    this.#stage = "idle";
    this.#drawn(performance.now());
  }
}
