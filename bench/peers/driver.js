// The load driver: node driver.js CLIENT PORT
//
// bench/load steers it. Each line of input is `[order, arguments]` in JSON, and gets one line back.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Table, Tally, record } from "./table.js";
import { loadDashboard, signIn } from "./visits.js";
import { Wire } from "./wire.js";

const HEAD_STARTS_AT_ONCE = 16;
const OPENING_PATIENCE_MS = 60_000;
const ANSWER_PATIENCE_MS = 10_000;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** @type {{sit: import("./table.js").Client}} */
const { sit } = await import(`./clients/${process.argv[2]}.js`);
const wire = new Wire(Number(process.argv[3]));
/** @type {Table[]} */
const tables = [];
/** @type {NodeJS.Timeout | undefined} */
let pacer;

const orders = {
  /**
   * Seats more tables. Each plays up to `headStart` moves, so that rounds do not end in step.
   * @param {{tickets: unknown[], headStart: number}} order
   */
  async open({ tickets, headStart }) {
    const queue = tickets.values();
    let door = Promise.resolve();
    const opener = async () => {
      for (const ticket of queue) {
        const table = new Table(tables.length);
        tables.push(table);
        // One at a time, or the opening pings, which set Speed's window, would meet a long queue.
        door = door.then(async () => {
          table.seats = await sit(table, wire, ticket);
          await settle(table, OPENING_PATIENCE_MS);
        });
        await door;
        table.owe(Math.floor(((table.number * GOLDEN_RATIO) % 1) * headStart));
        await settle(table, OPENING_PATIENCE_MS);
        if (table.broken) throw new Error(`A table failed: ${Object.keys(record.faults)}`);
      }
    };
    await Promise.all(Array.from({ length: HEAD_STARTS_AT_ONCE }, opener));
  },

  /**
   * Deals `rate` moves a second round the tables, evenly in time. A busy table owes its move.
   * With no rate, every table moves as soon as it can.
   * @param {{rate: number | null}} order
   */
  start({ rate }) {
    if (!rate) return tables.forEach((table) => table.owe(Infinity));
    const began = performance.now();
    let dealt = 0;
    const deal = () => {
      const wanted = ((performance.now() - began) * rate) / 1000;
      while (dealt < wanted) tables[dealt++ % tables.length].owe(1);
    };
    pacer = setInterval(deal, 1);
  },

  /** What has happened since the last `read`. */
  read() {
    const { since, cpu, rounds, matches, fromDue, fromTap } = record.tally;
    const { user, system } = process.cpuUsage(cpu);
    record.tally = new Tally();
    return {
      seconds: (record.tally.since - since) / 1000,
      driver_cpu: (user + system) / 1e6,
      moves: fromTap.length,
      rounds,
      matches,
      from_due: percentiles(fromDue),
      from_tap: percentiles(fromTap),
      held: percentiles(fromTap.map((ms, index) => ms - fromDue[index])),
    };
  },

  /** Stops moving and waits for every answer. Gives the new faults, and all the rounds seen. */
  async stop() {
    clearInterval(pacer);
    for (const table of tables) table.owed = 0;
    await Promise.all(tables.map((table) => settle(table, ANSWER_PATIENCE_MS)));
    const rounds = tables.reduce((sum, table) => sum + table.views[0].rounds, 0);
    const { faults } = record;
    record.faults = {};
    return { faults, rounds };
  },

  /**
   * Begins the sign-ins at even gaps over `seconds`, and the dashboard with the first.
   * @param {{names: string[], password: string, staff: string, seconds: number}} order
   */
  async visit({ names, password, staff, seconds }) {
    const gap = (seconds * 1000) / names.length;
    await Promise.all([
      loadDashboard(wire, staff),
      ...names.map((name, index) => sleep(index * gap).then(() => signIn(wire, name, password))),
    ]);
  },
};

/** @param {Table} table @param {number} patience */
async function settle(table, patience) {
  const giveUp = () => table.fail(table.flight ? "moves unanswered" : "rounds never dealt");
  const timer = setTimeout(giveUp, patience);
  await table.rest();
  clearTimeout(timer);
}

/** The median, the 99th percentile and the most, by rank. @param {number[]} values */
function percentiles(values) {
  const sorted = Float64Array.from(values).sort();
  return [0.5, 0.99, 1].map((share) => sorted[Math.ceil(share * sorted.length) - 1]);
}

const input = createInterface({ input: process.stdin }).on("close", () => process.exit());
for await (const line of input) {
  const [name, order] = /** @type {[keyof typeof orders, any]} */ (JSON.parse(line));
  console.log(JSON.stringify((await orders[name](order)) ?? null));
}
