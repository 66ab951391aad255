// The table's socket, kept open for as long as the page is on screen.

/** @import {Command, Link, Refusal, State} from "../lib/types.js" */

// The server pings every 2 s. A phone's socket can die without a close event.
const SILENCE_MS = 5000;
const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;
const LIMITED_RETRY_MS = 10_000;
// One or two attempts can fail for any reason. After this many, something is in the way.
const MAX_FIRST_FAILURES = 3;
const SIGNED_OUT = 4401;
const LIMITED = 4429;
const HANDED_OVER = 4512;
// The first attempt can reach another worker of the server that is stopping.
const MAX_INSTANT_RETRIES = 3;
/** @type {Record<number, Link | undefined>} */
const FINAL_CODES = { [SIGNED_OUT]: "signed-out", 4403: "barred", 4409: "taken" };

/**
 * @typedef {object} Listener
 * @property {(state: State) => void} state
 * @property {() => void} down
 * @property {(refusal: Refusal) => void} [refused]
 * @property {(why: string) => void} [error]
 * @property {(key: string) => void} [names]
 * @property {(clock: number) => void} [heartbeat] Only a spectator is sent these.
 * @property {() => number | undefined} [clock] The table's time as this screen has it, if it does.
 */

export class Connection {
  /** @type {Link} */
  link = "connecting";
  /** When the server was last heard, by the wall clock, which runs on while a phone is locked. */
  heardAt = 0;
  /** Whether the server's last word was that it is stopping. */
  handedOver = false;
  /** @type {WebSocket | null} */
  #socket = null;
  /** The watchdog while there is a socket, and the next attempt while there is none. */
  #timer = 0;
  #failures = 0;
  /** Until `open`, and after a close that is final. */
  #finished = true;
  /** Whether any socket has reached the server. */
  #answered = false;
  #pageEvents = new AbortController();
  #url;
  #listener;

  /**
   * @param {string} path
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
    this.#listener = listener;
    // Hanging up at once pauses the round now, not after the server's 5 s of silence.
    const leave = () => this.#hangUp(this.#downLink());
    const resume = () => this.#resume();
    const follow = () => (document.hidden ? leave() : resume());
    const untilClosed = { signal: this.#pageEvents.signal };
    document.addEventListener("visibilitychange", follow, untilClosed);
    document.addEventListener("freeze", leave, untilClosed);
    document.addEventListener("resume", resume, untilClosed);
    addEventListener("pagehide", leave, untilClosed);
    addEventListener("pageshow", resume, untilClosed);
    addEventListener("online", resume, untilClosed);
  }

  /** Takes the seat, even from another tab. */
  open() {
    this.#finished = false;
    if (this.link === "taken") this.link = "connecting";
    this.#resume();
  }

  /** For good. */
  close() {
    this.#pageEvents.abort();
    this.#finished = true;
    this.#hangUp("lost");
  }

  /**
   * Drops the command when offline: a late tap would land on a table that has moved on.
   * @param {Command} command
   */
  send(command) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(command));
  }

  #resume() {
    if (this.#socket || this.#finished || document.hidden) return;
    const socket = new WebSocket(this.#url);
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = (event) => this.#closed(event.code);
    this.#socket = socket;
    this.#watch();
  }

  /**
   * @param {State | Refusal | {type: "ping", n: number} | {type: "heartbeat", clock: number}
   *   | {type: "names", key: string} | {type: "error", why: string}} message
   */
  #receive(message) {
    if (message.type === "ping")
      this.send({ type: "pong", n: message.n, at: this.#listener.clock?.() });
    this.#watch();
    this.heardAt = Date.now();
    this.#answered = true;
    if (message.type === "state") {
      this.link = "open";
      this.handedOver = false;
      this.#failures = 0;
      this.#finished = message.phase === "closed";
      this.#listener.state(message);
    } else if (message.type === "refused") {
      this.#listener.refused?.(message);
    } else if (message.type === "names") {
      this.#listener.names?.(message.key);
    } else if (message.type === "heartbeat") {
      this.#listener.heartbeat?.(message.clock);
    } else if (message.type === "error" && message.why === "banned") {
      this.#finished = false;
      this.#hangUp("banned");
      this.#finished = true;
    } else if (message.type === "error") {
      console.warn("The server refused a message", message);
      this.#listener.error?.(message.why);
    }
  }

  /** @param {number} [code] */
  #closed(code = 0) {
    // A new password or a sign-up in another tab ends this session, but leaves a good cookie.
    const final = code === SIGNED_OUT && this.#failures === 0 ? undefined : FINAL_CODES[code];
    this.#answered ||= code >= 4000;
    this.handedOver ||= code === HANDED_OVER;
    const moving = code === HANDED_OVER && this.#failures < MAX_INSTANT_RETRIES;
    this.#hangUp(final ?? (code === LIMITED ? "limited" : moving ? "moving" : this.#downLink()));
    if (final) this.#finished = true;
    const backOff = Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    // The jitter keeps every phone from returning in the same instant after a restart.
    const wait = code === LIMITED ? LIMITED_RETRY_MS : backOff * (0.5 + Math.random() / 2);
    this.#timer = setTimeout(() => this.#resume(), moving ? 0 : wait);
    // An attempt that hangs has already taken as long as several that fail.
    if (!this.#answered && (this.#failures >= MAX_FIRST_FAILURES || !code)) this.#diagnose();
  }

  /** @returns {Link} */
  #downLink() {
    if (this.#answered) return "lost";
    return this.link === "blocked" || this.link === "unreachable" ? this.link : "connecting";
  }

  /** No socket has ever opened. If pages still load, it is sockets that are being stopped. */
  async #diagnose() {
    const loads = await fetch("/healthz").then(
      (response) => response.ok,
      () => false,
    );
    if (this.#answered || this.#finished) return;
    this.link = loads ? "blocked" : "unreachable";
    this.#listener.down();
  }

  #watch() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#closed(), SILENCE_MS);
  }

  /** @param {Link} link */
  #hangUp(link) {
    clearTimeout(this.#timer);
    if (this.#socket) {
      this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
      this.#socket = null;
    }
    if (this.#finished) return;
    this.link = link;
    this.#listener.down();
  }
}
