// Keeps every [data-live] part of the page current. The socket only says "changed"; the part is
// then fetched again from the address in that attribute, so templates render everything. While
// every part is hidden, there is no socket. A fetch that fails, or is answered "202 Accepted"
// because there is more to come, is retried.

import { clear, fetchPage, patch, trackParts } from "../games/js/lib/page.js";
import { ReconnectingSocket, retryDelay, SIGNED_OUT, TIMED_OUT } from "../games/js/lib/socket.js";

const BACK_OFF = { firstMs: 500, maxMs: 8000 };

const parts = trackParts("[data-live]");
const shownParts = () => parts.filter((part) => !part.hasAttribute("hidden"));
let fetching = false;
let stale = false;
let refetchTimer = 0;
let refetches = 0;

/**
 * Whether the player should follow a [data-follow] part to where its address now leads: to the
 * table, or to a page that says why not. With data-follow="redirects", only to another address.
 * @param {Element} part
 * @param {Response} response
 * @param {Document} page
 */
function hasMovedOn(part, response, page) {
  const follows = part.getAttribute("data-follow");
  if (follows === null) return false;
  return response.redirected || (follows !== "redirects" && !page.getElementById(part.id));
}

/**
 * @param {string} url
 * @returns {Promise<boolean>} Whether the answer was final.
 */
async function refreshFrom(url) {
  const { response, page, isOurs } = await fetchPage(url);
  for (const part of document.querySelectorAll(`[data-live="${url}"]`)) {
    if (isOurs && hasMovedOn(part, response, page)) location.replace(response.url);
    else patch(part, page);
  }
  return response.status !== 202 && response.status < 500;
}

export async function refresh() {
  stale = true;
  if (fetching) return;
  fetching = true;
  while (stale) {
    stale = false;
    const urls = new Set(shownParts().map((part) => part.getAttribute("data-live") ?? ""));
    const final = await Promise.all([...urls].map((url) => refreshFrom(url).catch(() => false)));
    clearTimeout(refetchTimer);
    if (final.every(Boolean)) refetches = 0;
    else refetchTimer = setTimeout(refresh, retryDelay(BACK_OFF, refetches++));
  }
  fetching = false;
}

/**
 * Empties a part and fills it from another address. A late answer from the old one is dropped.
 * @param {Element} part
 * @param {string} url Empty to hide the part.
 */
export function setSource(part, url) {
  part.setAttribute("data-live", url);
  part.toggleAttribute("hidden", !url);
  clear(part);
  refetches = 0;
  refresh();
}

const socket = new ReconnectingSocket("/ws/lobby/", {
  // The server sends something at least every 30 s.
  silenceMs: 40_000,
  backOff: BACK_OFF,
  instantRetries: 1,
  isWanted: () => shownParts().length > 0,
  onMessage() {
    socket.failures = 0;
    refresh();
  },
  onClose(code, isInstant) {
    if (isInstant || code === TIMED_OUT) return socket.connect();
    refresh();
    // Signing up ends the session but leaves a good cookie, so try once more, and for as long as
    // this page is waiting for a form's answer.
    if (code !== SIGNED_OUT || socket.failures === 1 || document.querySelector("[aria-busy]"))
      return;
    socket.disconnect();
    // A table says so itself. viewer.js replaces any other page.
    if (!document.querySelector(".table")) dispatchEvent(new Event("signed-out"));
  },
});

/** The socket stays open in the background, where it can hang with no close event. */
function replaceSocket() {
  socket.disconnect();
  socket.connect();
}

const followParts = () => (shownParts().length > 0 ? socket.connect() : socket.disconnect());

for (const part of parts) {
  new MutationObserver(followParts).observe(part, { attributeFilter: ["hidden"] });
}
document.addEventListener("visibilitychange", () => document.hidden || replaceSocket());
addEventListener("online", replaceSocket);
addEventListener("pagehide", () => socket.disconnect());
addEventListener("pageshow", (event) => event.persisted && replaceSocket());
socket.connect();
