// Runs down an arena's clock. The server says how long is left, so the phone's own time is no matter.

import { minutesAndSeconds } from "../games/js/lib/words.js";

const TICK_MS = 200;

/** @type {WeakMap<Element, number>} */
const bells = new WeakMap();

function draw() {
  for (const clock of document.querySelectorAll("[data-ms-left]")) {
    const bell = bells.get(clock) ?? performance.now() + Number(clock.getAttribute("data-ms-left"));
    bells.set(clock, bell);
    const seconds = Math.max(0, Math.round((bell - performance.now()) / 1000));
    const text = minutesAndSeconds(seconds);
    if (clock.textContent !== text) clock.textContent = text;
  }
}

setInterval(draw, TICK_MS);
draw();
