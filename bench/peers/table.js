// Two simulated players, with one move in flight between them. The same for every system.
//
// A move is a play or a flip request. It counts once both seats have been sent its result.

import { BOTH, fits } from "./rules.js";

/**
 * @typedef {{type: "play", card: string, pile: number, on: string}
 *   | {type: "flip", flips: number}} Move
 *
 * @typedef {object} View What one seat sees.
 * @property {string | number} position Changes with every move and deal, and with nothing else.
 * @property {boolean} playing
 * @property {(string | null)[]} hand
 * @property {string[]} piles Nulls while the cards are covered.
 * @property {boolean[]} asked
 * @property {number} flips
 * @property {number} rounds Finished at this table.
 * @property {number} matches Finished at this table.
 *
 * @typedef {(move: Move, now: number) => number} Send Sends a move, and says when it is due.
 * @typedef {(table: Table, wire: import("./wire.js").Wire, ticket: any) => Promise<Send[]>} Client
 */

/** What happened at all the tables since it was last read. */
export class Tally {
  since = performance.now();
  cpu = process.cpuUsage();
  rounds = 0;
  matches = 0;
  /** Milliseconds to both seats having the state. @type {number[]} */
  fromDue = [];
  /** @type {number[]} */
  fromTap = [];
}

export const record = {
  tally: new Tally(),
  /** @type {Record<string, number>} */
  faults: {},
};

export class Table {
  /** @type {Send[]} */
  seats = [];
  /** @type {View[]} */
  views = [];
  /** Moves to make as soon as the table is free. */
  owed = 0;
  /** @type {{move: Move, from: View, sent: number, due: number, unseen: Set<number>} | null} */
  flight = null;
  broken = false;
  #turn = 0;
  /** @type {(() => void) | null} */
  #onRest = null;

  /** @param {number} number */
  constructor(number) {
    this.number = number;
  }

  /** @param {number} moves */
  owe(moves) {
    this.owed += moves;
    this.#carryOn();
  }

  /** Until nothing is owed and the next move could be made. @returns {Promise<void>} */
  rest() {
    return new Promise((resolve) => {
      this.#onRest = resolve;
      this.#carryOn();
    });
  }

  /** @param {number} seat @param {View} view */
  show(seat, view) {
    const before = this.views[seat];
    this.views[seat] = view;
    if (seat === 0 && before) {
      record.tally.rounds += view.rounds - before.rounds;
      record.tally.matches += view.matches - before.matches;
    }
    const flight = this.flight;
    const moved = flight && view.position !== flight.from.position;
    if (moved && view.piles[0] && flight.unseen.delete(seat)) {
      if (!follows(flight.move, flight.from, view)) return this.fail("states without the move");
      if (flight.unseen.size) return;
      const now = performance.now();
      record.tally.fromDue.push(now - flight.due);
      record.tally.fromTap.push(now - flight.sent);
      this.flight = null;
    }
    this.#carryOn();
  }

  /** A fault that play can outlive. @param {string} what */
  note(what) {
    if (!this.broken) record.faults[what] = (record.faults[what] ?? 0) + 1;
  }

  /** The move in flight was turned down, and does not count. @param {string} why */
  refuse(why) {
    this.note(`moves refused (${why})`);
    this.flight = null;
    this.#carryOn();
  }

  /** A fault that stops the table for good. @param {string} what */
  fail(what) {
    this.note(what);
    this.broken = true;
    this.#carryOn();
  }

  /** @param {import("ws").WebSocket} socket @param {(data: Buffer) => void} onMessage */
  listen(socket, onMessage) {
    socket.on("message", onMessage);
    socket.on("error", (error) => this.fail(`sockets failed (${error.message})`));
    socket.on("close", (code) => this.fail(`sockets closed with ${code}`));
  }

  #carryOn() {
    const [first, second] = this.views;
    const free = !this.flight && this.seats.length && first?.playing && second?.playing;
    if (!this.broken && !(free && first.position === second.position)) return;
    if (this.owed && !this.broken) {
      this.owed--;
      const [seat, move] = this.#choose();
      const sent = performance.now();
      const due = this.seats[seat](move, sent);
      this.flight = { move, from: this.views[seat], sent, due, unseen: new Set(BOTH) };
    } else {
      this.#onRest?.();
      this.#onRest = null;
    }
  }

  /** The seats take turns to look first. @returns {[number, Move]} */
  #choose() {
    const first = (this.#turn = 1 - this.#turn);
    for (const seat of [first, 1 - first]) {
      const { hand, piles } = this.views[seat];
      for (const pile of BOTH) {
        const card = hand.find((card) => card && fits(card, piles[pile]));
        if (card) return [seat, { type: "play", card, pile, on: piles[pile] }];
      }
    }
    const { asked, flips } = this.views[first];
    return [asked[first] ? 1 - first : first, { type: "flip", flips }];
  }
}

/** @param {Move} move @param {View} before @param {View} after */
function follows(move, before, after) {
  return move.type === "play"
    ? after.piles[move.pile] === move.card || after.rounds > before.rounds
    : after.flips > before.flips || (after.asked.includes(true) && !before.asked.includes(true));
}
