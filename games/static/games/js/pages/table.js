// The live table: joins the socket, the game, the inputs and the screen.

/** @import {Kind} from "../play/requests.js" */
/** @import {Command, State} from "../lib/types.js" */
import { Board } from "../board/board.js";
import { Connection } from "../play/connection.js";
import { announceChanges } from "../hud/feedback.js";
import { Dialogs } from "../hud/dialogs.js";
import { find, findAll } from "../lib/dom.js";
import { Game } from "../play/game.js";
import { Gauges } from "../hud/gauges.js";
import { Guard } from "../input/guard.js";
import { Hand } from "../play/hand.js";
import { keepFocus } from "../input/focus.js";
import { listenToKeys } from "../input/keyboard.js";
import { renderRules, renderTip } from "../hud/how-to-play.js";
import { Opponent } from "../hud/opponent.js";
import { preferences } from "../lib/preferences.js";
import { Rematch } from "../hud/rematch.js";
import { Requests } from "../play/requests.js";
import { Results } from "../hud/results.js";
import { blockGestures, stayAwake } from "../input/screen.js";
import { allowSound } from "../lib/sound.js";
import { renderStatus, statusOf } from "../hud/status.js";
import { listenToSafety } from "../hud/safety.js";
import { listenToTouch } from "../input/touch.js";
import { TimeTrial } from "../hud/time-trial.js";
import { Announcer } from "../hud/announcer.js";
import { renderWatchers } from "../hud/watchers.js";
import { listenToWatchLink } from "../hud/watch-link.js";
import { AutoReturn } from "../hud/auto-return.js";

const TICK_MS = 100;

const root = find(document, ".table");
const opponent = new Opponent(root);
const theirName = () => opponent.name;
const isSolo = "solo" in root.dataset;
/** Nobody is kept waiting by a pause. */
const isAlone = isSolo || "bot" in root.dataset;
const oneMatch = "oneMatch" in root.dataset;
/** @param {Command} command */
const send = (command) => connection.send(command);

const game = new Game(send);
const requests = new Requests(send);
const board = new Board(root);
const announcer = new Announcer(root);
const guard = new Guard();
const hand = new Hand(game, board, announcer, render);
const gauges = new Gauges(root, theirName);
const sheet = find(root, ".sheet.result");
const timeTrial = isSolo ? new TimeTrial(root, announcer) : null;
const results = timeTrial ?? new Results(sheet, theirName, announcer, send);
const rematch = oneMatch
  ? null
  : new Rematch(sheet, Number(root.dataset.seat), theirName, requests);
const autoReturn = root.dataset.backTo ? new AutoReturn(root.dataset.backTo) : null;
const dialogs = new Dialogs(update);
let pausedForDialog = false;
/** A ghost's cards go with no news from the server. */
let renderedFarCards = 0;
/** What this connection has been told. */
let sentHints = false;

const connection = new Connection(root.dataset.socket ?? "", {
  state(state) {
    const last = game.view;
    game.receive(state, performance.now());
    requests.receive(state);
    opponent.follow(state);
    renderRules(state, opponent.name);
    announceChanges(last, game.view ?? state, opponent.name, announcer);
    update();
  },
  refused: (refusal) => hand.refused(refusal, performance.now()),
  names: (key) => opponent.followNames(key),
  error(why) {
    if (why === "no_rematch") {
      requests.drop("rematch");
      rematch?.setBlocked(true);
    } else {
      requests.resendLater();
      game.resetFlip();
    }
  },
  clock: () => (connection.link === "open" ? game.clock(performance.now()) : undefined),
  down() {
    game.disconnect();
    sentHints = false;
    requests.resendLater();
    render();
  },
});

function update() {
  sendHints();
  sendReady();
  if (isAlone) pauseForDialogs();
  render();
}

/** Play with hints is kept apart from the rest. */
function sendHints() {
  if (connection.link !== "open" || !game.view || sentHints === preferences.hints) return;
  sentHints = preferences.hints;
  send({ type: "hints", shown: sentHints });
}

function sendReady() {
  const view = game.view;
  if (view?.phase !== "waiting" || view.ready[view.seat]) return;
  // A whole room may be waiting for this match, so there nobody stops to read.
  const isHurried = oneMatch && !isSolo;
  if (!isHurried) dialogs.teach();
  if (isHurried || !dialogs.anyOpen) send({ type: "ready" });
}

/** A dialog ends only the pause that it began, and not One moment. */
function pauseForDialogs() {
  const view = game.view;
  if (!view || view.phase === "waiting" || view.result) {
    pausedForDialog = false;
  } else if (dialogs.anyOpen) {
    if (requests.has("hold") || (view.holding[view.seat] && !requests.has("ready"))) return;
    requests.make("hold");
    pausedForDialog = true;
  } else if (pausedForDialog) {
    requests.make("ready");
    pausedForDialog = false;
  }
}

/** Offline, a round is rendered as the server has it by now: paused, with the cards covered. */
function currentView() {
  const view = game.view;
  const running = view?.phase === "playing" || view?.phase === "countdown";
  if (running && connection.link !== "open") view.phase = "paused";
  if (view && timeTrial) view.left[1] = timeTrial.ghostCards(view, game.clock(performance.now()));
  return view;
}

function render() {
  const view = currentView();
  root.dataset.link = connection.link;
  if (view) {
    renderBoard(view);
    renderWatchers(root, view.watchers);
    dialogs.render(view, isAlone);
    showEnded(view.result ? String(view.match) : undefined);
  }
  tick();
}

/** @param {State} view */
function renderBoard(view) {
  board.render(view);
  renderedFarCards = view.left[1];
}

/**
 * The lobby's part of the result sheet watches this.
 * @param {string | undefined} match
 */
function showEnded(match) {
  if (match === undefined) delete root.dataset.ended;
  else if (root.dataset.ended !== match) root.dataset.ended = match;
}

/** Renders everything that also changes with time alone. */
function tick() {
  sendHints();
  const now = performance.now();
  const [view, clock] = [currentView(), game.clock(now)];
  const status = statusOf({
    link: connection.link,
    view,
    clock,
    opponent: opponent.name,
    silentMs: Date.now() - connection.heardAt,
    handedOver: connection.handedOver,
    resigning: requests.has("resign"),
  });
  renderStatus(find(root, ".sheet.status"), status);
  rematch?.render(view);
  results.render(status ? null : view, clock);
  if (view) {
    if (timeTrial && view.left[1] !== renderedFarCards) renderBoard(view);
    if (connection.link === "open") timeTrial?.renderBar(view, clock);
    hand.render(now);
    gauges.render(view, clock, preferences.hints && game.stuck);
  }
  renderTip(root, game);
  autoReturn?.render(view, connection.link, dialogs.isReporting);
  keepFocus();
  guard.watch();
}

function start() {
  for (const button of findAll(document, "[data-sends]")) {
    button.addEventListener("click", () => {
      requests.make(/** @type {Kind} */ (button.dataset.sends));
      tick();
    });
  }
  find(root, "[data-action=retake]").addEventListener("click", () => {
    connection.open();
    render();
  });
  const safety = document.getElementById("safety");
  if (safety) {
    listenToSafety(safety, (blocked) => {
      if (blocked) requests.drop("rematch");
      rematch?.setBlocked(blocked);
    });
  }
  const watchLink = document.getElementById("watch-link");
  if (watchLink) listenToWatchLink(watchLink);
  listenToTouch(hand, find(root, ".flip"));
  listenToKeys(hand, announcer);
  blockGestures(root);
  stayAwake();
  allowSound();
  setInterval(tick, TICK_MS);
  connection.open();
  render();
}

// An old browser that can run this much must still not sit down: see speedsite/old-browser.js.
if (!document.documentElement.hasAttribute("data-old-browser")) start();
