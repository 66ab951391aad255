// Keeps the big screen current. It has no user, and so no socket: it polls.

import { stayAwake } from "../games/js/input/screen.js";
import { fetchPage, patch, trackParts } from "../games/js/lib/page.js";
import { poll } from "./poll.js";
import "./clock.js";

/** Only a whole page renews the cookie that lets it watch, which lasts a day. */
const RELOAD_MS = 12 * 3600_000;
const MISSES_UNTIL_OFFLINE = 3;
const NOTE_MS = 60_000;

const parts = trackParts("[data-part]");
let misses = 0;

/** @returns {Promise<boolean>} Whether the server answered. */
async function refresh() {
  const address = new URL(location.pathname, location.origin);
  for (const slot of document.querySelectorAll("[data-showing]")) {
    address.searchParams.append("showing", slot.getAttribute("data-showing") ?? "");
  }
  const { response, page, isOurs } = await fetchPage(address, { isPoll: true });
  // The room has closed or refuses this browser, and the page that says so takes this one's place.
  if (isOurs && [403, 404].includes(response.status)) location.reload();
  for (const part of parts) patch(part, page);
  return response.ok;
}

poll(async () => {
  misses = (await refresh().catch(() => false)) ? 0 : misses + 1;
  document.getElementById("offline")?.toggleAttribute("hidden", misses < MISSES_UNTIL_OFFLINE);
  if (misses === 0 && performance.now() > RELOAD_MS) location.reload();
});
stayAwake();
setTimeout(() => document.getElementById("may-sleep")?.remove(), NOTE_MS);
