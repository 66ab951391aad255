// Keeps the big screen current, for as long as it is left on. It has no user, so it asks and is
// not told.

import { stayAwake } from "../games/js/input/screen.js";
import "./clock.js";

const FETCH_TIMEOUT_MS = 10_000;
/** Only a whole page renews the cookie that lets it watch, which lasts a day. */
const RELOAD_MS = 12 * 3600_000;
const MISSES_UNTIL_SAID = 3;
const NOTE_MS = 60_000;

const drawn = new Map(
  [...document.querySelectorAll("[data-part]")].map((part) => [part, part.innerHTML]),
);
let misses = 0;

/** @returns {Promise<boolean>} Whether the server answered. */
async function refresh() {
  const address = new URL(location.pathname, location.origin);
  for (const slot of document.querySelectorAll("[data-showing]")) {
    address.searchParams.append("showing", slot.getAttribute("data-showing") ?? "");
  }
  const request = new AbortController();
  setTimeout(() => request.abort(), FETCH_TIMEOUT_MS);
  const response = await fetch(address, { headers: { "X-Live": "poll" }, signal: request.signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // The room has closed or refuses this browser, and the page that says so takes this one's place.
  if ([403, 404].includes(response.status) && page.querySelector("main.page")) location.reload();
  for (const [part, html] of drawn) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.innerHTML === html) continue;
    drawn.set(part, fresh.innerHTML);
    part.replaceChildren(...fresh.childNodes);
  }
  return response.ok;
}

async function poll() {
  // A tab that the host has forgotten must not say that they are there.
  if (document.hidden) return pollLater();
  misses = (await refresh().catch(() => false)) ? 0 : misses + 1;
  document.getElementById("offline")?.toggleAttribute("hidden", misses < MISSES_UNTIL_SAID);
  if (misses === 0 && performance.now() > RELOAD_MS) location.reload();
  pollLater();
}

function pollLater() {
  setTimeout(poll, Number(document.querySelector("[data-poll]")?.getAttribute("data-poll")));
}

pollLater();
stayAwake();
setTimeout(() => document.getElementById("may-sleep")?.remove(), NOTE_MS);
