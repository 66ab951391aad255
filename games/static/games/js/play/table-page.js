// The live table: joins the socket, the game, the inputs and the screen. An entry point gives it a
// `Mode` for what differs by the kind of game: see pages/table.js and practice/time-trial.js.

/** @import {Kind} from "./requests.js" */
/** @import {Command, State, Wording} from "../lib/types.js" */
import { Board } from "../board/board.js";
import { Announcer } from "../hud/announcer.js";
import { Dialogs } from "../hud/dialogs.js";
import { announceChanges } from "../hud/feedback.js";
import { Gauges } from "../hud/gauges.js";
import { renderRules, renderTip } from "../hud/how-to-play.js";
import { Opponent } from "../hud/opponent.js";
import { renderStatus, statusOf } from "../hud/status.js";
import { renderWatchers } from "../hud/watchers.js";
import { timeOf } from "../input/event-time.js";
import { keepFocus } from "../input/focus.js";
import { Guard } from "../input/guard.js";
import { listenToKeys } from "../input/keyboard.js";
import { blockGestures, stayAwake } from "../input/screen.js";
import { listenToTouch } from "../input/touch.js";
import { find, findAll } from "../lib/dom.js";
import { preferences } from "../lib/preferences.js";
import { allowSound } from "../lib/sound.js";
import { Connection } from "./connection.js";
import { Frames } from "./frames.js";
import { Game } from "./game.js";
import { Hand } from "./hand.js";
import { Requests } from "./requests.js";

const TICK_MS = 100;

/**
 * @typedef {object} Mode
 * @property {boolean} pausesForDialogs Only where a pause keeps nobody waiting.
 * @property {boolean} waitsForRules Whether a newcomer reads How to play before the first deal.
 * @property {(view: State | null, clock: number, hasStatus: boolean) => void} render Called on
 *   every tick. `hasStatus` is whether the status sheet is up.
 * @property {Wording} [wording]
 * @property {(view: State, clock: number) => number} [farCards] Replaces the far seat's count.
 * @property {() => void} [rematchRefused]
 */

export class TablePage {
  root = find(document, ".table");
  announcer = new Announcer(this.root);
  opponent = new Opponent(this.root);
  send = (/** @type {Command} */ command) => this.connection.send(command);
  requests = new Requests(this.send);
  #game = new Game(this.send);
  #frames = new Frames((now) => this.#game.clock.drawn(now));
  #board = new Board(this.root);
  #guard = new Guard();
  #hand = new Hand(this.#game, this.#board, this.announcer, () => this.#render());
  #gauges = new Gauges(this.root, () => this.opponent.name);
  #statusSheet = find(this.root, ".sheet.status");
  #pausedForDialog = false;
  #renderedFarCards = 0;
  /** What this connection has been told. */
  #sentHints = false;
  #mode;
  #wording;

  /** @param {new (page: TablePage) => Mode} Mode */
  constructor(Mode) {
    this.#mode = new Mode(this);
    this.#wording = this.#mode.wording ?? {};
    this.dialogs = new Dialogs(() => this.#update());
    /** @type {Connection} */
    this.connection = new Connection(this.root.dataset.socket ?? "", {
      state: (state) => this.#receive(state),
      refused: (refusal) => this.#hand.refused(refusal, performance.now()),
      names: (key) => this.opponent.followNames(key),
      error: (why) => this.#failed(why),
      timing: () => this.#timing(),
      down: () => this.#disconnected(),
    });
  }

  start() {
    // An old browser that can run this much must still not sit down: see speedsite/old-browser.js.
    if (document.documentElement.hasAttribute("data-old-browser")) return;
    for (const button of findAll(document, "[data-sends]")) {
      button.addEventListener("click", () => {
        this.requests.make(/** @type {Kind} */ (button.dataset.sends));
        this.#tick();
      });
    }
    const connect = () => {
      this.connection.open();
      this.#render();
    };
    find(this.root, "[data-action=retake]").addEventListener("click", connect);
    for (const type of ["pointerdown", "keydown"]) {
      addEventListener(type, (event) => this.#pressed(event), { capture: true });
    }
    listenToTouch(this.#hand, find(this.root, ".flip"));
    listenToKeys(this.#hand, this.announcer);
    blockGestures(this.root);
    stayAwake();
    allowSound();
    setInterval(() => this.#tick(), TICK_MS);
    connect();
  }

  /** For the frame to come, which shows the latest state. */
  get #clock() {
    this.#frames.check();
    return Math.max(this.#game.clock.latest, this.#game.clock.read(performance.now()));
  }

  #timing() {
    this.#frames.check();
    return this.connection.link === "open" ? this.#game.clock.report(performance.now()) : undefined;
  }

  /** @param {Event} event */
  #pressed(event) {
    this.#frames.check();
    this.#game.clock.noteInputDelay(performance.now() - timeOf(event));
  }

  /** Offline, a round is shown as the server has it by now: paused, with the cards covered. */
  get #view() {
    const view = this.#game.view;
    const running = view?.phase === "playing" || view?.phase === "countdown";
    if (running && this.connection.link !== "open") view.phase = "paused";
    if (view && this.#mode.farCards) view.left[1] = this.#mode.farCards(view, this.#clock);
    return view;
  }

  /** @param {State} state */
  #receive(state) {
    this.#frames.check();
    const last = this.#game.view;
    this.#game.receive(state, performance.now());
    this.#frames.request();
    this.requests.receive(state);
    this.opponent.follow(state);
    const { name } = this.opponent;
    renderRules(state, name, this.#wording);
    announceChanges(last, this.#game.view ?? state, name, this.announcer, this.#wording);
    this.#update();
  }

  /** @param {string} why */
  #failed(why) {
    if (why === "no_rematch") return this.#mode.rematchRefused?.();
    this.requests.resendLater();
    this.#game.resetFlip();
  }

  #disconnected() {
    this.#game.disconnect();
    this.#sentHints = false;
    this.requests.resendLater();
    this.#render();
  }

  #update() {
    this.#sendHints();
    this.#sendReady();
    if (this.#mode.pausesForDialogs) this.#pauseForDialogs();
    this.#render();
  }

  /** The server leaves a round played with hints out of the player's bests. */
  #sendHints() {
    const isChanged = this.#sentHints !== preferences.hints;
    if (this.connection.link !== "open" || !this.#game.view || !isChanged) return;
    this.#sentHints = preferences.hints;
    this.send({ type: "hints", shown: preferences.hints });
  }

  #sendReady() {
    const view = this.#game.view;
    if (view?.phase !== "waiting" || view.ready[view.seat]) return;
    if (this.#mode.waitsForRules) this.dialogs.teach();
    if (!this.#mode.waitsForRules || !this.dialogs.anyOpen) this.send({ type: "ready" });
  }

  /** Closing a dialog ends only the pause that it began, and not one from One moment. */
  #pauseForDialogs() {
    const [view, requests] = [this.#game.view, this.requests];
    if (!view || view.phase === "waiting" || view.result) {
      this.#pausedForDialog = false;
    } else if (this.dialogs.anyOpen) {
      if (requests.has("hold") || (view.holding[view.seat] && !requests.has("ready"))) return;
      requests.make("hold");
      this.#pausedForDialog = true;
    } else if (this.#pausedForDialog) {
      requests.make("ready");
      this.#pausedForDialog = false;
    }
  }

  #render() {
    const [view, { dataset }] = [this.#view, this.root];
    dataset.link = this.connection.link;
    if (view) {
      this.#renderBoard(view);
      renderWatchers(this.root, view.watchers);
      this.dialogs.render(view, this.#mode.pausesForDialogs);
      // lobby/after-match.js watches this attribute.
      if (!view.result) delete dataset.ended;
      else if (dataset.ended !== String(view.match)) dataset.ended = String(view.match);
    }
    this.#tick();
  }

  /** @param {State} view */
  #renderBoard(view) {
    this.#board.render(view);
    this.#renderedFarCards = view.left[1];
  }

  /** Renders everything that also changes with time alone. */
  #tick() {
    this.#sendHints();
    const [view, clock] = [this.#view, this.#clock];
    const status = statusOf({
      link: this.connection.link,
      view,
      clock,
      opponent: this.opponent.name,
      silentMs: Date.now() - this.connection.heardAt,
      handedOver: this.connection.handedOver,
      resigning: this.requests.has("resign"),
      wording: this.#wording,
    });
    renderStatus(this.#statusSheet, status);
    this.#mode.render(view, clock, status !== null);
    if (view) {
      if (view.left[1] !== this.#renderedFarCards) this.#renderBoard(view);
      this.#hand.render(performance.now());
      this.#gauges.render(view, clock, preferences.hints && this.#game.stuck, this.#wording);
    }
    renderTip(this.root, this.#game);
    keepFocus();
    this.#guard.watch();
  }
}
