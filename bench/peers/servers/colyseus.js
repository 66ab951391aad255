// Speed on Colyseus. A patch goes out with each move, not on the usual 50 ms timer.

import { randomInt } from "node:crypto";
import { Room, Server } from "@colyseus/core";
import { ArraySchema, StateView } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Pile, Seat, State } from "../colyseus-state.js";
import { BOTH, ask, newGame, openView, play } from "../rules.js";
import { address } from "./lifetime.js";

/** @param {string[]} cards */
function shuffle(cards) {
  for (let last = cards.length - 1; last > 0; last--) {
    const other = randomInt(last + 1);
    [cards[last], cards[other]] = [cards[other], cards[last]];
  }
  return cards;
}

/** @extends {Room<InstanceType<typeof State>>} */
class SpeedRoom extends Room {
  maxClients = 2;
  game = newGame(shuffle);

  onCreate() {
    this.patchRate = 0;
    const state = new State();
    state.seats = new ArraySchema(new Seat(), new Seat());
    state.piles = new ArraySchema(new Pile(), new Pile());
    this.state = state;
    this.copyToState();
    for (const [type, rule] of Object.entries({ play, flip: ask })) {
      this.onMessage(type, (client, move) => {
        if (!rule(this.game, client.userData, move, shuffle)) return client.send("refused");
        this.copyToState();
        this.broadcastPatch();
      });
    }
  }

  /** @param {import("@colyseus/core").Client} client */
  onJoin(client) {
    client.userData = this.clients.length - 1;
    client.view = new StateView();
    client.view.add(this.state.seats[client.userData]);
  }

  /** Only the fields whose values change end up in the patch. */
  copyToState() {
    const { moves, rounds, matches, flips, ...view } = openView(this.game);
    Object.assign(this.state, { moves, rounds, matches, flips });
    for (const index of BOTH) {
      const seat = this.state.seats[index];
      seat.hand = this.game.hands[index].join();
      seat.left = view.left[index];
      seat.asked = view.asked[index];
      seat.score = view.score[index];
      const pile = this.state.piles[index];
      pile.top = view.piles[index];
      pile.side = view.sides[index];
    }
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("speed", SpeedRoom);
await server.listen(address.port, address.host);
