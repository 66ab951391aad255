// Speed on boardgame.io, with its default in-memory store and its lobby's credentials.

import { createRequire } from "node:module";
import { ask, newGame, openView, play } from "../rules.js";
import { address } from "./lifetime.js";

const require = createRequire(import.meta.url); // Its entry points are folders, which ESM refuses.
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");
const { Server } = require("boardgame.io/server");

/** @typedef {import("../rules.js").Game} Game */

/**
 * @param {typeof play | typeof ask} rule
 * @returns {import("boardgame.io").LongFormMove<Game>}
 */
function serverMove(rule) {
  return {
    move: ({ G, playerID, random }, move) =>
      rule(G, Number(playerID), move, random.Shuffle) ? undefined : INVALID_MOVE,
    client: false,
    ignoreStaleStateID: true, // There are no turns.
  };
}

/** @type {import("boardgame.io").Game<Game>} */
const speed = {
  name: "speed",
  disableUndo: true,
  setup: ({ random }) => newGame(random.Shuffle),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: { play: serverMove(play), flip: serverMove(ask) },
  playerView: ({ G, playerID }) => ({
    ...openView(G),
    hand: playerID ? G.hands[Number(playerID)] : [],
  }),
};

// `port` goes straight to `listen`, which is the only way to name a host.
await Server({ games: [speed], origins: false }).run({ port: /** @type {any} */ (address) });
