// Colyseus's matchmaking and frames, with its own decoder for the patches.

import { pack } from "@colyseus/msgpackr";
import { Decoder } from "@colyseus/schema";
import { State } from "../colyseus-state.js";

const [JOIN_ROOM, ROOM_DATA, ROOM_STATE, ROOM_STATE_PATCH] = [10, 13, 14, 15];
const HEADS = {
  play: Buffer.from([ROOM_DATA, ...pack("play")]),
  flip: Buffer.from([ROOM_DATA, ...pack("flip")]),
};

/** @type {import("../table.js").Client} */
export async function sit(table, wire) {
  const host = await wire.postJson("/matchmake/create/speed", {});
  const first = await join(table, wire, 0, host);
  const friend = await wire.postJson(`/matchmake/joinById/${host.room.roomId}`, {});
  return [first, await join(table, wire, 1, friend)];
}

/**
 * @param {import("../table.js").Table} table @param {import("../wire.js").Wire} wire
 * @param {number} seat @param {any} reservation
 * @returns {Promise<import("../table.js").Send>}
 */
async function join(table, wire, seat, { room, sessionId }) {
  const socket = wire.socket(`/${room.processId}/${room.roomId}?sessionId=${sessionId}`);
  const state = new State();
  const decoder = new Decoder(state);

  table.listen(socket, (data) => {
    if (data[0] === JOIN_ROOM) return socket.send(Buffer.from([JOIN_ROOM]));
    if (data[0] !== ROOM_STATE && data[0] !== ROOM_STATE_PATCH) return table.fail("moves refused");
    decoder.decode(data, { offset: 1 });
    const { moves, flips, rounds, matches, seats, piles } = state;
    if (seats[1 - seat].hand) return table.fail("hands shown to the opponent");
    table.show(seat, {
      position: moves,
      playing: true,
      hand: seats[seat].hand.split(","),
      piles: [piles[0].top, piles[1].top],
      asked: [seats[0].asked, seats[1].asked],
      flips,
      rounds,
      matches,
    });
  });
  await new Promise((resolve) => socket.once("message", resolve)); // Seats go in order of joining.

  return ({ type, ...move }, now) => {
    socket.send(Buffer.concat([HEADS[type], pack(move)]));
    return now;
  };
}
