// Plays a finished round on the real table: see games/replays/replays.py for its data.

/** @import {Card, Position} from "../lib/types.js" */
import { Board } from "../board/board.js";
import { find, findAll, label, write } from "../lib/dom.js";
import { fill, raceMargin } from "../lib/words.js";

/**
 * @typedef {Position & {at: number, caption: string, margin: number | null, marked?: Card[]}} Frame
 * @typedef {Pick<Position, "score" | "series">} Scores
 * @type {{duration: number, ending: string, afterwards: Scores, table: Position, frames: Frame[]}}
 */
const { duration, ending, afterwards, table, frames } = JSON.parse(
  find(document, "#replay_data").textContent ?? "",
);
// A coach's tip is a step of its own, so stepping back brings its words and marks again.
/** @type {Pick<Frame, "at" | "caption" | "marked"> | null} */
const tip = JSON.parse(document.querySelector("#replay_tip")?.textContent ?? "null");
const tipIndex = tip ? frames.filter((frame) => frame.at <= tip.at).length : 0;
if (tip) frames.splice(tipIndex, 0, { ...frames[tipIndex - 1], ...tip, margin: null });
// The result is a step of its own, because a claim comes long after the last move.
const lastMove = frames[frames.length - 1];
frames.push({ ...lastMove, ...afterwards, at: duration, caption: ending, margin: null });

const SPEEDS = [1, 2, 4, 0.5];
// Nearer than this share of the scrubber, two races' labels would overlap.
const LABEL_ROOM = 0.17;

const root = find(document, ".table");
const board = new Board(root);
const playButton = find(root, "[data-play]");
const speedButton = find(root, "[data-speed]");
const scrubber = /** @type {HTMLInputElement} */ (find(root, "[type=range]"));

let index = -1;
let time = 0;
let speed = 1;
let playing = false;
let animation = 0;

/**
 * @param {number} next
 * @param {number} at
 */
function show(next, at = frames[next].at) {
  const frame = frames[next];
  if (next !== index) {
    // Only a step forward is animated as a move. Anything else is rendered as a fresh table.
    // The winning card and the result share a moment, so playing passes both at once.
    if (next < index || frames[index + 1].at !== frame.at) board.forget();
    board.render({ ...table, ...frame, hand: [] });
    for (const card of tip?.marked ?? []) {
      board.layer.node(card)?.classList.toggle("marked", Boolean(frame.marked));
    }
  }
  [index, time] = [next, at];
  const line = find(root, ".caption");
  write(line, frame.caption);
  line.classList.toggle("result-step", next === frames.length - 1);
  root.classList.toggle("at-tip", Boolean(frame.marked));
  scrubber.value = String(at);
  const count = Math.round(at / 1000);
  const seconds = ngettext("%(count)s second", "%(count)s seconds", count);
  scrubber.setAttribute("aria-valuetext", fill(seconds, { count }));
}

/** @param {number} at */
function seek(at) {
  show(frames.filter((frame) => frame.at <= at).length - 1, at);
}

/** @param {number} by */
function step(by) {
  play(false);
  show(Math.max(0, Math.min(frames.length - 1, index + by)));
}

/** @param {boolean} on */
function play(on) {
  playing = on;
  root.classList.toggle("playing", on);
  label(playButton, on ? pgettext("stop a replay", "Pause") : pgettext("start a replay", "Play"));
  // Every move of a running replay would be too much to listen to.
  find(root, ".caption").setAttribute("aria-live", on ? "off" : "polite");
  cancelAnimationFrame(animation);
  if (!on) return;
  if (index === frames.length - 1) show(0);
  let last = performance.now();
  const advance = () => {
    const now = performance.now();
    // Frames stop in a hidden tab. Carry on from where the viewer left off.
    seek(Math.min(duration, time + Math.min(now - last, 250) * speed));
    last = now;
    if (time >= duration) play(false);
    else animation = requestAnimationFrame(advance);
  };
  animation = requestAnimationFrame(advance);
}

/** @param {number} value */
function setSpeed(value) {
  speed = value;
  const times = value < 1 ? "½×" : `${value}×`;
  write(speedButton, times);
  // Translators: How fast a replay runs, as 2×. Not the name of the game.
  label(speedButton, fill(gettext("Speed: %(times)s"), { times }));
}

function markRaces() {
  const lastLabel = [-1, -1];
  for (const { at, margin, caption } of frames.filter((frame) => frame.margin !== null)) {
    const share = at / Math.max(1, duration);
    const mark = document.createElement("span");
    mark.setAttribute("role", "listitem");
    mark.title = caption;
    label(mark, caption);
    mark.style.setProperty("--share", String(share));
    const row = lastLabel.findIndex((taken) => share - taken > LABEL_ROOM);
    if (row >= 0) {
      lastLabel[row] = share;
      mark.dataset.row = String(row);
      mark.textContent = raceMargin(Math.abs(margin ?? 0));
    }
    find(root, ".marks").append(mark);
  }
}

for (const place of findAll(root, ".place")) place.tabIndex = -1;
for (const button of findAll(root, "[data-step]")) {
  button.addEventListener("click", () => step(Number(button.dataset.step)));
}
playButton.addEventListener("click", () => play(!playing));
speedButton.addEventListener("click", () => {
  setSpeed(SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length]);
});
scrubber.addEventListener("input", () => {
  play(false);
  seek(Number(scrubber.value));
});
// A button that was tapped must not keep the focus, or Space would press it instead of playing.
addEventListener("click", ({ detail, target }) => {
  if (detail && target instanceof Element) target.closest("button")?.blur();
});
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by) step(by);
  else if (event.key === " " && !(event.target instanceof HTMLButtonElement)) play(!playing);
  else return;
  event.preventDefault();
});

root.classList.toggle("has-tip", Boolean(tip));
markRaces();
setSpeed(1);
show(0);
// A link can name a moment of the round, in ms.
const moment = Number(new URLSearchParams(location.search).get("at"));
if (tip) show(tipIndex);
else if (moment > 0) seek(Math.min(moment, duration));
play(false);
