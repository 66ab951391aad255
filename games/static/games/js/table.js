// The live table: joins the socket, the game, the inputs and the screen.

/** @import {Command} from "./types.js" */
import { Board } from "./board.js";
import { Connection } from "./connection.js";
import { cue } from "./cues.js";
import { Dialogs } from "./dialogs.js";
import { find, findAll } from "./dom.js";
import { Game } from "./game.js";
import { Gauges } from "./gauges.js";
import { Hand } from "./hand.js";
import { listenToKeys } from "./keyboard.js";
import { preferences } from "./preferences.js";
import { Results } from "./results.js";
import { holdStill, stayAwake } from "./screen.js";
import { allowSound } from "./sound.js";
import { drawStatus, statusOf } from "./status.js";
import { listenToTouch } from "./touch.js";
import { Voice } from "./voice.js";

const TICK_MS = 100;

const root = find(document, ".table");
const opponent = find(root, ".seat.far .name").textContent ?? "";
/** @param {Command} command */
const send = (command) => connection.send(command);

const game = new Game(send);
const board = new Board(root);
const voice = new Voice(root);
const hand = new Hand(game, board, voice, draw);
const gauges = new Gauges(root, opponent);
const results = new Results(find(root, ".sheet.result"), opponent, voice, send);
const dialogs = new Dialogs(() => {
  sayReady();
  draw();
});

const connection = new Connection(root.dataset.socket ?? "", {
  state(state) {
    const last = game.view;
    game.receive(state, performance.now());
    cue(last, game.view ?? state, opponent, voice);
    draw();
    sayReady();
  },
  refused: (refusal) => hand.refused(refusal, performance.now()),
  error(why) {
    if (why === "no_rematch") results.barRematch();
  },
  down() {
    game.disconnect();
    draw();
  },
});

function sayReady() {
  const view = game.view;
  if (view?.phase === "waiting" && !view.ready[view.seat] && !dialogs.teach())
    send({ type: "ready" });
}

/** Offline, a round is drawn as the server has it by now: paused, with the cards covered. */
function currentView() {
  const view = game.view;
  const running = view?.phase === "playing" || view?.phase === "countdown";
  if (running && connection.link !== "open") view.phase = "paused";
  return view;
}

function draw() {
  const view = currentView();
  root.dataset.link = connection.link;
  if (view) {
    board.draw(view);
    dialogs.draw(view, connection.link === "open");
  }
  tick();
}

/** Draws everything that also changes with time alone. */
function tick() {
  const now = performance.now();
  const [view, clock] = [currentView(), game.clock(now)];
  const status = statusOf(connection.link, view, clock, opponent);
  drawStatus(find(root, ".sheet.status"), status);
  results.draw(status ? null : view, clock);
  if (!view) return;
  hand.draw(now);
  gauges.draw(view, clock, preferences.hints && game.stuck);
}

for (const button of findAll(document, "[data-sends]")) {
  button.addEventListener("click", () => send({ type: button.dataset.sends ?? "" }));
}
find(root, "[data-action=retake]").addEventListener("click", () => {
  connection.open();
  draw();
});
listenToTouch(hand, find(root, ".flip"));
listenToKeys(hand);
holdStill(root);
stayAwake();
allowSound();
setInterval(tick, TICK_MS);
connection.open();
draw();
