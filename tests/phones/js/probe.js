// What the tests ask of a page, in any engine.

// A page is measured only after its fetched parts have come. No answer is cloned to find that out:
// WebKit 16 reports a clone's failed stream as an unhandled rejection.
const loads = [];
for (const [owner, name] of [
  [window, "fetch"],
  [Response.prototype, "text"],
  [Response.prototype, "json"],
]) {
  const real = owner[name];
  owner[name] = function (...request) {
    const load = real.apply(this, request);
    loads.push(load.catch(() => {}));
    return load;
  };
}

window.probe = {
  centreOf,
  unmarkedText,
  // The real one, where script.js stops the clock.
  setTimeout: setTimeout.bind(window),

  // Resize observers run after a frame's callbacks, so it takes two frames.
  async settle() {
    while (loads.length) {
      await Promise.all(loads.splice(0));
      await new Promise((resolve) => this.setTimeout(resolve)); // For the page to read the answer.
    }
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    for (const animation of document.getAnimations()) {
      if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
    }
  },

  // A chart takes a few frames to follow a new size, so a fault has to last.
  async lastingFaults(enlarged) {
    for (let looks = 1; ; looks++) {
      await this.settle();
      const faults = layoutFaults(document, enlarged);
      if (!faults.length || looks === 5) return faults;
    }
  },

  // The first element on show that matches, and whose label or text starts with `words`.
  find(selector, words) {
    if (document.readyState !== "complete") return undefined;
    const nameOf = (element) => (element.getAttribute("aria-label") ?? element.innerText).trim();
    return [...document.querySelectorAll(selector)].find(
      (element) => isShown(element) && (!words || nameOf(element).startsWith(words)),
    );
  },

  // What a player sees of the table.
  look() {
    const table = document.querySelector(".table[data-phase]");
    if (!table) return null;
    const all = (selector) => [...table.querySelectorAll(selector)];
    const cards = (selector) => all(selector).map((element) => element.dataset.card || null);
    const flip = table.querySelector(".flip");
    return {
      phase: table.dataset.phase,
      hand: cards(".place"),
      piles: cards(".pile"),
      left: all("[data-left]").map((count) => Number(count.textContent)).reverse(),
      score: table.querySelector("[data-score]")?.textContent,
      series: table.querySelector("[data-series]")?.textContent,
      asked: flip.getAttribute("aria-pressed") === "true",
      places: all(".place").map(centreOf),
      flip: centreOf(flip),
    };
  },
};
