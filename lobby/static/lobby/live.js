// Keeps every [data-live] part of the page current. The socket only says "changed"; the part is
// then fetched again from the address in that attribute, so templates draw everything. While
// every part is hidden, there is no socket. A fetch that fails, or is answered "202 Accepted"
// because there is more to come, is made again.

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 8000;
// The server speaks at least every 30 s. A phone's socket can die without a close event.
const SILENCE_MS = 40_000;
const FETCH_TIMEOUT_MS = 20_000;
const SIGNED_OUT = 4401;
const HANDED_OVER = 4512;

/** @type {WebSocket | null} */
let socket = null;
let timer = 0;
let failures = 0;
let fetching = false;
let stale = false;
let refetchTimer = 0;
let refetches = 0;

/** Each part's HTML as the server sent it, before the player opened any <details> in it. */
const drawn = new Map(
  [...document.querySelectorAll("[data-live]")].map((part) => [part, part.innerHTML]),
);

/**
 * An unchanged part is left alone, so that it keeps its focus. In one that has changed, a <details>
 * with an id stays open or shut.
 * @param {Element} part
 * @param {Element} fresh
 */
function redraw(part, fresh) {
  if (drawn.get(part) === fresh.innerHTML) return;
  drawn.set(part, fresh.innerHTML);
  for (const fold of fresh.querySelectorAll("details[id]")) {
    const before = document.getElementById(fold.id);
    if (before) fold.toggleAttribute("open", before.hasAttribute("open"));
  }
  part.replaceChildren(...fresh.childNodes);
}

const shownParts = () => [...drawn.keys()].filter((part) => !part.hasAttribute("hidden"));

/** @param {number} tries */
function backOff(tries) {
  return Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** tries) * (0.5 + Math.random() / 2);
}

/**
 * Whether the player should follow a [data-follow] part to where its address now leads: to the
 * table, or to a page that says why not. With data-follow="redirects", only to another address.
 * @param {Element} part
 * @param {Response} response
 * @param {Document} page
 */
function hasMovedOn(part, response, page) {
  const follows = part.getAttribute("data-follow");
  // A proxy's error page has no <main> of ours, and like our own errors it may pass.
  const settled = response.status < 429 && page.querySelector("main.page, main.table") !== null;
  if (follows === null || !settled) return false;
  return response.redirected || (follows !== "redirects" && !page.getElementById(part.id));
}

/**
 * @param {string} url
 * @returns {Promise<boolean>} Whether the answer was final.
 */
async function refreshFrom(url) {
  // Fetches take turns, so one that hung would hold up all the rest.
  const request = new AbortController();
  setTimeout(() => request.abort(), FETCH_TIMEOUT_MS);
  const response = await fetch(url, { headers: { "X-Live": "1" }, signal: request.signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll(`[data-live="${url}"]`)) {
    const fresh = page.getElementById(part.id);
    if (hasMovedOn(part, response, page)) location.replace(response.url);
    else if (fresh) redraw(part, fresh);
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
    else refetchTimer = setTimeout(refresh, backOff(refetches++));
  }
  fetching = false;
}

/**
 * Empty a part and draw it from another address. A late answer from the old one is dropped.
 * @param {Element} part
 * @param {string} url Empty to hide the part.
 */
export function setSource(part, url) {
  part.setAttribute("data-live", url);
  part.toggleAttribute("hidden", !url);
  part.replaceChildren();
  drawn.set(part, "");
  refetches = 0;
  refresh();
}

function hangUp() {
  clearTimeout(timer);
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
}

function connect() {
  hangUp();
  if (shownParts().length === 0) return;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/lobby/`);
  socket.onmessage = () => {
    failures = 0;
    later(SILENCE_MS);
    refresh();
  };
  socket.onclose = ({ code }) => {
    hangUp();
    if (code === HANDED_OVER && failures++ === 0) return connect();
    refresh();
    const wait = backOff(failures++);
    // Signing up ends the session but leaves a good cookie, so try once more, and for as long as
    // this page is waiting for a form's answer.
    if (code !== SIGNED_OUT || failures === 1 || document.querySelector("[aria-busy]")) later(wait);
    // A table says so itself. viewer.js replaces any other page.
    else if (!document.querySelector(".table")) dispatchEvent(new Event("signed-out"));
  };
  later(SILENCE_MS);
}

/** One socket serves every part, so only the first to show and the last to hide matter. */
function followParts() {
  if (!socket || shownParts().length === 0) connect();
}

/** @param {number} ms */
function later(ms) {
  clearTimeout(timer);
  timer = setTimeout(connect, ms);
}

document.addEventListener("visibilitychange", () => document.hidden || connect());
for (const part of drawn.keys()) {
  new MutationObserver(followParts).observe(part, { attributeFilter: ["hidden"] });
}
addEventListener("online", connect);
addEventListener("pagehide", hangUp);
addEventListener("pageshow", (event) => event.persisted && connect());
connect();
