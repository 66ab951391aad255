// Keeps every [data-live] part of the page current. The socket only says "changed"; the part is
// then fetched again from the address in that attribute, so templates render everything. While
// every part is hidden, there is no socket. A fetch that fails, or is answered "202 Accepted"
// because there is more to come, is retried.

/** @import {Fetched} from "../games/js/lib/page.js" */
import { clear, patch, trackParts } from "../games/js/lib/page.js";
import { PageSocket } from "./page-socket.js";

const LEAVING_MS = 3000;

const parts = trackParts("[data-live]");
const shownParts = () => parts.filter((part) => !part.hasAttribute("hidden"));

/**
 * Whether the player should follow a [data-follow] part to where its address now leads: to the
 * table, or to a page that says why not. With data-follow="redirects", only to another address.
 * @param {Element} part
 * @param {Fetched} fetched
 */
function hasMovedOn(part, { redirected, page, isOurs }) {
  const follows = part.getAttribute("data-follow");
  if (follows === null || !isOurs) return false;
  return redirected || (follows !== "redirects" && !page.getElementById(part.id));
}

/**
 * Holds up the next update, which would start the navigation again.
 * @param {string} url
 */
function leaveFor(url) {
  location.replace(url);
  return new Promise((resolve) => setTimeout(resolve, LEAVING_MS));
}

/**
 * @param {string} url
 * @returns {Promise<boolean>} Whether the answer was final.
 */
async function refreshFrom(url) {
  const selector = `[data-live="${url}"]`;
  const willFollow = document.querySelector(`${selector}[data-follow]`) !== null;
  const fetched = await socket.load(url, willFollow);
  for (const part of document.querySelectorAll(selector)) {
    if (hasMovedOn(part, fetched)) await leaveFor(fetched.url);
    else patch(part, fetched.page);
  }
  return fetched.status !== 202 && fetched.status < 500;
}

const socket = new PageSocket({
  isWanted: () => shownParts().length > 0,
  async update() {
    const urls = new Set(shownParts().map((part) => part.getAttribute("data-live") ?? ""));
    const final = await Promise.all([...urls].map((url) => refreshFrom(url).catch(() => false)));
    return final.every(Boolean);
  },
  onSignedOut() {
    // A table says so itself. viewer.js replaces any other page.
    if (!document.querySelector(".table")) dispatchEvent(new Event("signed-out"));
  },
});

export const refresh = () => socket.refresh();

/**
 * Empties a part and fills it from another address. A late answer from the old one is dropped.
 * @param {Element} part
 * @param {string} url Empty to hide the part.
 */
export function setSource(part, url) {
  part.setAttribute("data-live", url);
  part.toggleAttribute("hidden", !url);
  clear(part);
  socket.refreshAnew();
}

for (const part of parts) {
  new MutationObserver(() => socket.follow()).observe(part, { attributeFilter: ["hidden"] });
}
