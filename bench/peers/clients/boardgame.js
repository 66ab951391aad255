// boardgame.io's lobby and its Socket.IO frames. Its own client would run a store for each seat.

import { BOTH } from "../rules.js";

const EVENT = "42/speed,";

/** @type {import("../table.js").Client} */
export async function sit(table, wire) {
  const { matchID } = await wire.postJson("/games/speed/create", { numPlayers: 2 });
  /** @type {string[]} */
  const keys = [];
  for (const seat of BOTH) {
    const player = { playerID: String(seat), playerName: `Seat ${seat}` };
    keys.push((await wire.postJson(`/games/speed/${matchID}/join`, player)).playerCredentials);
  }

  return keys.map((credentials, seat) => {
    const socket = wire.socket("/socket.io/?EIO=4&transport=websocket");
    const emit = (/** @type {unknown[]} */ ...event) => socket.send(EVENT + JSON.stringify(event));
    const playerID = String(seat);
    let stateID = 0;

    table.listen(socket, (data) => {
      const frame = data.toString();
      if (frame.startsWith(EVENT)) {
        const [name, , body] = JSON.parse(frame.slice(EVENT.length));
        if (name !== "update" && name !== "sync") return;
        const { G, _stateID } = name === "sync" ? body.state : body;
        stateID = _stateID;
        table.show(seat, Object.assign(G, { position: G.moves, playing: true }));
      } else if (frame === "2") socket.send("3");
      else if (frame.startsWith("0")) socket.send("40/speed,");
      else if (frame.startsWith("40")) emit("sync", matchID, playerID, credentials, 2);
    });

    return ({ type, ...move }, now) => {
      const payload = { type, args: [move], playerID, credentials };
      emit("update", { type: "MAKE_MOVE", payload }, stateID, matchID, playerID);
      return now;
    };
  });
}
