// The floor: no rules. Each message goes to every socket that has the sender's path.

import { WebSocketServer } from "ws";
import { address } from "./lifetime.js";

/** @type {Map<string | undefined, import("ws").WebSocket[]>} */
const tables = new Map();

new WebSocketServer(address).on("connection", (socket, { url }) => {
  const seats = tables.get(url) ?? [];
  tables.set(url, seats);
  seats.push(socket);
  socket.on("message", (data) => {
    for (const seat of seats) seat.send(data, { binary: false });
  });
});
