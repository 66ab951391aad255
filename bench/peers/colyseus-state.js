// The synchronised state on Colyseus, shared by its server and its client.

import { schema } from "@colyseus/schema";

export const Seat = schema({
  hand: { type: "string", view: true },
  left: "uint8",
  asked: "boolean",
  score: "uint8",
});

export const Pile = schema({ top: "string", side: "uint8" });

export const State = schema({
  moves: "uint32",
  rounds: "uint32",
  matches: "uint32",
  flips: "uint16",
  seats: [Seat],
  piles: [Pile],
});
