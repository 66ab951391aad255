// The socket of a page that keeps itself current. It says "changed", and the page is then fetched
// through it. Only while it cannot connect does the page poll over HTTP, once for each attempt.

/** @import {Fetched} from "../games/js/lib/page.js" */
import { fetchPage, readPage } from "../games/js/lib/page.js";
import { ReconnectingSocket, retryDelay, SIGNED_OUT, TIMED_OUT } from "../games/js/lib/socket.js";

/**
 * @typedef {{url: string, status: number, key: string, html: string | null, location?: string}} Answer
 */

/** @param {string} name */
const setting = (name) => document.querySelector(`[${name}]`)?.getAttribute(name);
const isPosting = () => document.querySelector("[aria-busy]") !== null;

/** Answering it tells the room that someone is there, so a hidden page has none. */
const ROOM_SOCKET = setting("data-room-socket");
const BACK_OFF = { firstMs: 500, maxMs: Number(setting("data-poll") ?? 8000) };
/** A room's socket pings every 2 s, and any other says "changed" at least every 30 s. */
const SILENCE_MS = ROOM_SOCKET ? 10_000 : 40_000;
/** After this many failed updates, a page shows its #offline note, if it has one. */
const MISSES_UNTIL_OFFLINE = 3;

/**
 * @typedef {object} Options
 * @property {() => Promise<boolean>} update Loads and patches the page. If false, it is retried.
 * @property {() => boolean} [isWanted]
 * @property {() => void} [onSignedOut]
 * @property {boolean} [isPoll] A busy server puts a poll last.
 */

export class PageSocket {
  #isOpen = false;
  #isUpdating = false;
  #isStale = false;
  #retries = 0;
  #retryTimer = 0;
  /** @type {Map<string, {resolve: (answer: Answer | null) => void, reject: () => void}>} */
  #asked = new Map();
  /**
   * The last copy from each path, which the server does not send twice.
   * @type {Map<string, {key: string, html: string}>}
   */
  #copies = new Map();
  #socket;
  #options;

  /** @param {Options} options */
  constructor(options) {
    this.#options = options;
    this.#socket = new ReconnectingSocket(ROOM_SOCKET ?? "/ws/lobby/", {
      silenceMs: SILENCE_MS,
      backOff: BACK_OFF,
      instantRetries: 1,
      isWanted: () => this.#isWanted(),
      onMessage: (message) => this.#receive(message),
      onClose: (code, isInstant) => this.#closed(code, isInstant),
    });
    // In the background, a socket can hang with no close event.
    const replace = () => {
      this.#disconnect();
      this.follow();
    };
    document.addEventListener("visibilitychange", () =>
      document.hidden ? this.follow() : replace(),
    );
    addEventListener("online", replace);
    addEventListener("pagehide", () => this.#disconnect());
    addEventListener("pageshow", (event) => event.persisted && replace());
    this.follow();
  }

  /** Call this when the answer of `isWanted` may have changed. */
  follow() {
    if (this.#isWanted()) this.#socket.connect();
    else this.#disconnect();
  }

  /** Runs `update`, and once more for all the calls that came meanwhile. */
  async refresh() {
    this.#isStale = true;
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    // A socket that is on its way will say "changed".
    while (this.#isStale && this.#isWanted() && (this.#isOpen || this.#socket.failures > 0)) {
      this.#isStale = false;
      // A room tells of a form's effect before it answers the form. Acting on that would load the
      // page twice, and meanwhile show buttons that do nothing.
      const isLeaving = ROOM_SOCKET && isPosting();
      const isFinal = !isLeaving && (await this.#options.update().catch(() => false));
      clearTimeout(this.#retryTimer);
      if (isFinal) this.#retries = 0;
      else this.#retryLater();
      const isOffline = !isLeaving && this.#retries >= MISSES_UNTIL_OFFLINE;
      document.getElementById("offline")?.toggleAttribute("hidden", !isOffline);
    }
    this.#isUpdating = false;
  }

  /** For a new address, whose retries start from the shortest wait. */
  refreshAnew() {
    this.#retries = 0;
    this.refresh();
  }

  /**
   * @param {string} url From the site's root.
   * @param {boolean} [willFollow] A redirect's page is then left unread, for the browser to fetch.
   * @returns {Promise<Fetched>}
   */
  async load(url, willFollow = false) {
    const [path] = url.split("?");
    const copy = this.#copies.get(path);
    const answer = this.#isOpen && (await this.#ask(url, copy?.key));
    if (!answer || (answer.location && !willFollow)) return fetchPage(url, this.#options);
    if (answer.location) {
      const source = { url: answer.location, status: answer.status, redirected: true };
      return { ...readPage("", source), isOurs: true };
    }
    const html = answer.html ?? copy?.html ?? "";
    this.#copies.set(path, { key: answer.key, html });
    return readPage(html, { url, status: answer.status, redirected: false });
  }

  /**
   * @param {string} url
   * @param {string} [key]
   * @returns {Promise<Answer | null>} Null if it must be fetched over HTTP.
   */
  #ask(url, key) {
    this.#socket.send({ type: "get", url, key, language: document.documentElement.lang });
    return new Promise((resolve, reject) => this.#asked.set(url, { resolve, reject }));
  }

  /** @param {{type: "changed" | "ping" | "error"} | {type: "page"} & Answer} message */
  #receive(message) {
    if (message.type === "changed") {
      this.#isOpen = true;
      this.#socket.failures = 0;
      this.refresh();
    } else if (message.type === "ping") {
      this.#socket.send({ type: "pong" });
    } else if (message.type === "page") {
      this.#asked.get(message.url)?.resolve(message);
      this.#asked.delete(message.url);
    } else if (message.type === "error") {
      for (const { resolve } of this.#asked.values()) resolve(null);
      this.#asked.clear();
    }
  }

  /**
   * @param {number} code
   * @param {boolean} isInstant
   */
  #closed(code, isInstant) {
    this.#dropQuestions();
    if (isInstant || code === TIMED_OUT) this.#socket.connect();
    if (!isInstant) this.refresh();
    // Signing up ends the session but leaves a good cookie, so try once more, and for as long as
    // this page is waiting for a form's answer.
    const { onSignedOut } = this.#options;
    if (code !== SIGNED_OUT || this.#socket.failures === 1 || isPosting() || !onSignedOut) return;
    this.#disconnect();
    onSignedOut();
  }

  #retryLater() {
    this.#retryTimer = setTimeout(() => this.refresh(), retryDelay(BACK_OFF, this.#retries++));
  }

  #isWanted() {
    return !(ROOM_SOCKET && document.hidden) && (this.#options.isWanted?.() ?? true);
  }

  #disconnect() {
    this.#socket.disconnect();
    this.#dropQuestions();
  }

  #dropQuestions() {
    this.#isOpen = false;
    for (const { reject } of this.#asked.values()) reject();
    this.#asked.clear();
  }
}
