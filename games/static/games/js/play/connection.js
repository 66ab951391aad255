// The table's socket, kept open for as long as the page is on screen.

/** @import {Command, Link, Refusal, State} from "../lib/types.js" */
import { HANDED_OVER, ReconnectingSocket, SIGNED_OUT, TIMED_OUT } from "../lib/socket.js";

const LIMITED_RETRY_MS = 10_000;
// One or two attempts can fail for any reason. After this many, something is in the way.
const MAX_FIRST_FAILURES = 3;
const LIMITED = 4429;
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
 * @property {() => {at: number, screen: number} | undefined} [timing] What to say in a pong.
 */

export class Connection {
  /** @type {Link} */
  link = "connecting";
  /** When the server was last heard, by the wall clock, which runs on while a phone is locked. */
  heardAt = 0;
  /** Whether the server last said that it is stopping. */
  handedOver = false;
  /** Until `open`, and after a close that is final. */
  #finished = true;
  /** Whether any socket has reached the server. */
  #answered = false;
  #pageEvents = new AbortController();
  #socket;
  #listener;

  /**
   * @param {string} path
   * @param {Listener} listener
   */
  constructor(path, listener) {
    this.#listener = listener;
    this.#socket = new ReconnectingSocket(path, {
      // The server pings every 2 s.
      silenceMs: 5000,
      backOff: { firstMs: 250, maxMs: 4000 },
      // The first attempt can reach another worker of the server that is stopping.
      instantRetries: 3,
      isWanted: () => !this.#finished && !document.hidden,
      onMessage: (message) => this.#receive(message),
      onClose: (code, isInstant) => this.#closed(code, isInstant),
    });
    // Disconnecting at once pauses the round now, not after the server's 5 s of silence.
    const leave = () => {
      this.#socket.disconnect();
      if (!this.#finished) this.#setDown(this.#downLink());
    };
    const resume = () => this.#socket.connect();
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
    this.#socket.connect();
  }

  /** It cannot be opened again. */
  close() {
    this.#pageEvents.abort();
    this.#finished = true;
    this.#socket.disconnect();
  }

  /**
   * Drops the command when offline: a late tap would land on a table that has moved on.
   * @param {Command} command
   */
  send(command) {
    this.#socket.send(command);
  }

  /**
   * @param {State | Refusal | {type: "ping", n: number} | {type: "heartbeat", clock: number}
   *   | {type: "names", key: string} | {type: "error", why: string}} message
   */
  #receive(message) {
    if (message.type === "ping")
      this.send({ type: "pong", n: message.n, ...this.#listener.timing?.() });
    this.heardAt = Date.now();
    this.#answered = true;
    if (message.type === "state") {
      this.link = "open";
      this.handedOver = false;
      this.#socket.failures = 0;
      this.#finished = message.phase === "closed";
      this.#listener.state(message);
    } else if (message.type === "refused") {
      this.#listener.refused?.(message);
    } else if (message.type === "names") {
      this.#listener.names?.(message.key);
    } else if (message.type === "heartbeat") {
      this.#listener.heartbeat?.(message.clock);
    } else if (message.type === "error" && message.why === "banned") {
      this.#finished = true;
      this.#socket.disconnect();
      this.#setDown("banned");
    } else if (message.type === "error") {
      console.warn("The server refused a message", message);
      this.#listener.error?.(message.why);
    }
  }

  /**
   * @param {number} code
   * @param {boolean} isInstant
   */
  #closed(code, isInstant) {
    const { failures } = this.#socket;
    this.#answered ||= code >= 4000;
    this.handedOver ||= code === HANDED_OVER;
    if (this.#finished) return;
    // A new password or a sign-up in another tab ends this session, but leaves a good cookie.
    const final = code === SIGNED_OUT && failures === 1 ? undefined : FINAL_CODES[code];
    this.#finished = Boolean(final);
    if (code === LIMITED) this.#socket.reconnectIn(LIMITED_RETRY_MS);
    this.#setDown(
      final ?? (code === LIMITED ? "limited" : isInstant ? "moving" : this.#downLink()),
    );
    // An attempt that hangs has already taken as long as several that fail.
    if (!this.#answered && (failures >= MAX_FIRST_FAILURES || code === TIMED_OUT)) this.#diagnose();
  }

  /** @returns {Link} */
  #downLink() {
    if (this.#answered) return "lost";
    return this.link === "blocked" || this.link === "unreachable" ? this.link : "connecting";
  }

  /** No socket has ever opened. If pages still load, something is blocking sockets. */
  async #diagnose() {
    const loads = await fetch("/healthz").then(
      (response) => response.ok,
      () => false,
    );
    if (this.#answered || this.#finished) return;
    this.#setDown(loads ? "blocked" : "unreachable");
    // Some iPhones open sockets only to a name. move.js tries the machine's own.
    if (loads) dispatchEvent(new Event("sockets-blocked"));
  }

  /** @param {Link} link */
  #setDown(link) {
    this.link = link;
    this.#listener.down();
  }
}
