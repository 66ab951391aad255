// A JSON WebSocket that reconnects. docs/developing/protocol.md lists the close codes.

export const SIGNED_OUT = 4401;
export const HANDED_OVER = 4512;
/** In place of a close code: a phone's socket can die without a close event. */
export const TIMED_OUT = 0;

/** @typedef {{firstMs: number, maxMs: number}} BackOff */

/**
 * The jitter keeps every phone from returning in the same instant after a restart.
 * @param {BackOff} backOff
 * @param {number} failures
 */
export function retryDelay({ firstMs, maxMs }, failures) {
  return Math.min(maxMs, firstMs * 2 ** failures) * (0.5 + Math.random() / 2);
}

/**
 * @typedef {object} Options
 * @property {number} silenceMs With no message for this long, the socket counts as closed.
 * @property {BackOff} backOff
 * @property {number} instantRetries After a handover, how many attempts skip the back-off.
 * @property {() => boolean} isWanted Asked before every attempt.
 * @property {(message: any) => void} onMessage
 * @property {(code: number, isInstant: boolean) => void} onClose The next attempt is already set.
 */

export class ReconnectingSocket {
  /** Closes in a row. The owner resets it, since it knows which message proves a socket good. */
  failures = 0;
  /** @type {WebSocket | null} */
  #socket = null;
  /** The watchdog while there is a socket, and the next attempt while there is none. */
  #timer = 0;
  #url;
  #options;

  /**
   * @param {string} path
   * @param {Options} options
   */
  constructor(path, options) {
    this.#url = location.origin.replace("http", "ws") + path;
    this.#options = options;
  }

  /** Does nothing if there is a socket already. */
  connect() {
    if (this.#socket || !this.#options.isWanted()) return;
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = ({ data }) => {
      this.#resetWatchdog();
      this.#options.onMessage(JSON.parse(data));
    };
    this.#socket.onclose = ({ code }) => this.#closed(code);
    this.#resetWatchdog();
  }

  /** Also cancels the next attempt. */
  disconnect() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {number} ms */
  reconnectIn(ms) {
    this.disconnect();
    this.#timer = setTimeout(() => this.connect(), ms);
  }

  /** @param {object} message Dropped, and not queued, while offline. */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** @param {number} code */
  #closed(code) {
    const { backOff, instantRetries, onClose } = this.#options;
    const isInstant = code === HANDED_OVER && this.failures < instantRetries;
    this.reconnectIn(isInstant ? 0 : retryDelay(backOff, this.failures));
    this.failures++;
    onClose(code, isInstant);
  }

  #resetWatchdog() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#closed(TIMED_OUT), this.#options.silenceMs);
  }
}
