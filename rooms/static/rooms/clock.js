// Counts down an arena's clock. The server says how long is left, so the phone's own may be wrong.

import { minutesAndSeconds } from "../games/js/lib/words.js";

const TICK_MS = 200;

/** @type {WeakMap<Element, number>} */
const deadlines = new WeakMap();

function render() {
  for (const clock of document.querySelectorAll("[data-ms-left]")) {
    const left = Number(clock.getAttribute("data-ms-left"));
    const deadline = deadlines.get(clock) ?? performance.now() + left;
    deadlines.set(clock, deadline);
    const seconds = Math.max(0, Math.round((deadline - performance.now()) / 1000));
    const text = minutesAndSeconds(seconds);
    if (clock.textContent !== text) clock.textContent = text;
  }
}

setInterval(render, TICK_MS);
render();
