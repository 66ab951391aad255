// HTTP and WebSockets to the server under load, which is always on loopback.

import { request } from "node:http";
import { text } from "node:stream/consumers";
import { WebSocket } from "ws";

export class Wire {
  /** @param {number} port */
  constructor(port) {
    this.host = `127.0.0.1:${port}`;
  }

  /** @param {string} path @param {Record<string, string>} headers */
  socket(path, headers = {}) {
    return new WebSocket(`ws://${this.host}${path}`, {
      headers,
      origin: `http://${this.host}`,
      perMessageDeflate: false,
      skipUTF8Validation: true,
    });
  }

  /**
   * A GET, or with a body a POST.
   * @param {string} path @param {number} status The one expected.
   * @param {Record<string, string>} headers @param {string} [body]
   */
  async ask(path, status, headers = {}, body) {
    const options = { method: body ? "POST" : "GET", headers, agent: false };
    /** @type {import("node:http").IncomingMessage} */
    const response = await new Promise((resolve, reject) => {
      request(`http://${this.host}${path}`, options, resolve).on("error", reject).end(body);
    });
    const content = await text(response);
    if (response.statusCode !== status) {
      throw new Error(`${path} answered ${response.statusCode}, not ${status}.`);
    }
    const cookies = (response.headers["set-cookie"] ?? []).map((line) => line.split(";")[0]);
    return { content, cookie: cookies.join("; ") };
  }

  /** @param {string} path @param {object} value */
  async postJson(path, value) {
    const headers = { "Content-Type": "application/json" };
    return JSON.parse((await this.ask(path, 200, headers, JSON.stringify(value))).content);
  }
}
