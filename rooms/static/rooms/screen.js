// Keeps the big screen current, for as long as it is left on. It has no user, so it asks and is
// not told.

import { stayAwake } from "../games/js/input/screen.js";
import "./clock.js";

const POLL_MS = 1000;
const FETCH_TIMEOUT_MS = 10_000;
const MISSES_UNTIL_SAID = 3;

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
  const response = await fetch(address, { headers: { "X-Live": "1" }, signal: request.signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // The code has expired, and the page that says so takes this one's place.
  if (response.status === 404 && page.querySelector("main.page")) location.reload();
  for (const [part, html] of drawn) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.innerHTML === html) continue;
    drawn.set(part, fresh.innerHTML);
    part.replaceChildren(...fresh.childNodes);
  }
  return response.ok;
}

async function poll() {
  misses = (await refresh().catch(() => false)) ? 0 : misses + 1;
  document.getElementById("offline")?.toggleAttribute("hidden", misses < MISSES_UNTIL_SAID);
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
stayAwake();
