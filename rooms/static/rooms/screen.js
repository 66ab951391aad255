// Keeps the big screen current. Its tables have sockets of their own.

import { stayAwake } from "../games/js/input/screen.js";
import { patch, trackParts } from "../games/js/lib/page.js";
import { PageSocket } from "../lobby/page-socket.js";
import "./clock.js";

/** Only a whole page renews the cookie that lets it watch, which lasts a day. */
const RELOAD_MS = 12 * 3600_000;
const NOTE_MS = 60_000;

const parts = trackParts("[data-part]");

/** @returns {Promise<boolean>} Whether the server answered. */
async function refresh() {
  const query = new URLSearchParams();
  for (const slot of document.querySelectorAll("[data-showing]")) {
    query.append("showing", slot.getAttribute("data-showing") ?? "");
  }
  const { status, page, isOurs } = await socket.load(`${location.pathname}?${query}`);
  // The room has closed or refuses this browser, and the page that says so takes this one's place.
  if (isOurs && [403, 404].includes(status)) location.reload();
  for (const part of parts) patch(part, page);
  if (status === 200 && performance.now() > RELOAD_MS) location.reload();
  return status === 200;
}

const socket = new PageSocket({ isPoll: true, update: refresh });
stayAwake();
setTimeout(() => document.getElementById("may-sleep")?.remove(), NOTE_MS);
