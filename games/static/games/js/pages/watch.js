// A table as a spectator sees it, with seat 0 at the bottom and both hands face down.

/** @import {PublicState} from "../lib/types.js" */
import { Board } from "../board/board.js";
import { commentOn } from "../watch/commentary.js";
import { asName, find, findAll, write } from "../lib/dom.js";
import { Feed } from "../watch/feed.js";
import { followNames } from "../hud/names.js";
import { stayAwake } from "../input/screen.js";
import { areUsual, describeForSpectator } from "../lib/terms.js";
import { renderWatchers } from "../hud/watchers.js";
import { AutoReturn } from "../hud/auto-return.js";

const TICK_MS = 200;

const root = find(document, ".table");
const board = new Board(root);
const plates = ["near", "far"].map((end) => find(root, `.seat.${end} .name`));
const readNames = () => plates.map((plate) => asName(plate.textContent ?? ""));
let names = readNames();
/** @type {Record<string, string>} */
const botNames = JSON.parse(find(document, "#bot_names").textContent ?? "");
const feed = new Feed(root.dataset.socket ?? "", render, (key) => followNames(key, renamed));
const autoReturn = root.dataset.backTo ? new AutoReturn(root.dataset.backTo) : null;

function renamed() {
  names = readNames();
  render();
}

function render() {
  const { state, link } = feed;
  root.dataset.link = link;
  if (state) {
    followBot(state);
    board.render({ ...state, seat: 0, hand: [] });
    renderWatchers(root, link === "open" ? state.watchers : 0);
    const { terms } = state;
    write(find(root, ".options"), areUsual(terms) ? "" : describeForSpectator(terms, names));
  }
  tick();
}

/** @param {PublicState} state */
function followBot({ terms: { level } }) {
  if (level) write(plates[1], (names[1] = asName(botNames[level])));
}

function tick() {
  const { text, kind = "" } = commentOn(feed, names);
  const comment = find(root, ".comment");
  write(comment, text);
  comment.dataset.kind = kind;
  // A clock that was read out every second would drown the rest.
  comment.setAttribute("aria-live", kind ? "polite" : "off");
  autoReturn?.render(feed.state, feed.link);
}

function start() {
  for (const place of findAll(root, ".place")) place.tabIndex = -1;
  stayAwake();
  setInterval(tick, TICK_MS);
  feed.open();
  render();
}

if (!document.documentElement.hasAttribute("data-old-browser")) start();
