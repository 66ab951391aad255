// The echo has no game, so each seat holds two cards that play on each other for ever.

import { BOTH } from "../rules.js";

const ENDLESS = {
  playing: true,
  hand: ["2C", "3C"],
  asked: [false, false],
  flips: 0,
  rounds: 0,
  matches: 0,
};

/** @type {import("../table.js").Client} */
export async function sit(table, wire) {
  return BOTH.map((seat) => {
    const socket = wire.socket(`/${table.number}`);
    let position = 0;
    const show = (/** @type {string} */ top) =>
      table.show(seat, { ...ENDLESS, position: position++, piles: [top, "9S"] });

    socket.on("open", () => show("AS"));
    table.listen(socket, (data) => show(JSON.parse(data.toString()).card));

    return (move, now) => {
      socket.send(JSON.stringify(move));
      return now;
    };
  });
}
