// Keeps every [data-live] part of the page current. The socket only says "changed"; the part is
// then fetched again from the address in that attribute, so templates draw everything. While
// every part is hidden, there is no socket.

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;
// The server speaks at least every 30 s. A phone's socket can die without a close event.
const SILENCE_MS = 40_000;
const SIGNED_OUT = 4401;

/** @type {WebSocket | null} */
let socket = null;
let timer = 0;
let failures = 0;
let fetching = false;
let stale = false;

/** Each part's HTML as the server sent it, before the player opened any <details> in it. */
const drawn = new Map(
  [...document.querySelectorAll("[data-live]")].map((part) => [part, part.innerHTML]),
);

/**
 * An unchanged part is left alone, so that it keeps its focus.
 * @param {Element} part
 * @param {Element} fresh
 */
function redraw(part, fresh) {
  if (drawn.get(part) === fresh.innerHTML) return;
  drawn.set(part, fresh.innerHTML);
  part.replaceChildren(...fresh.childNodes);
}

/** @param {string} url */
async function refreshFrom(url) {
  const response = await fetch(url, { headers: { "X-Live": "1" } });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll(`[data-live="${url}"]`)) {
    const fresh = page.getElementById(part.id);
    if (fresh) redraw(part, fresh);
    // The waiting room's address now leads to the table, or says why not.
    const movedOn = !fresh && (response.redirected || response.status === 410);
    if (movedOn && part.hasAttribute("data-follow")) location.replace(response.url);
  }
}

async function refresh() {
  stale = true;
  if (fetching) return;
  fetching = true;
  while (stale) {
    stale = false;
    const urls = new Set([...drawn.keys()].map((part) => part.getAttribute("data-live") ?? ""));
    await Promise.allSettled([...urls].map(refreshFrom));
  }
  fetching = false;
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
  if ([...drawn.keys()].every((part) => part.hasAttribute("hidden"))) return;
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/lobby/`);
  socket.onmessage = () => {
    failures = 0;
    later(SILENCE_MS);
    refresh();
  };
  socket.onclose = ({ code }) => {
    hangUp();
    refresh();
    const backOff = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures++);
    // Signing up in another tab ends the session but leaves a good cookie, so try once more.
    if (code !== SIGNED_OUT || failures === 1) later(backOff * (0.5 + Math.random() / 2));
  };
  later(SILENCE_MS);
}

/** @param {number} ms */
function later(ms) {
  clearTimeout(timer);
  timer = setTimeout(connect, ms);
}

document.addEventListener("visibilitychange", () => document.hidden || connect());
for (const part of drawn.keys()) {
  new MutationObserver(connect).observe(part, { attributeFilter: ["hidden"] });
}
addEventListener("online", connect);
addEventListener("pagehide", hangUp);
addEventListener("pageshow", (event) => event.persisted && connect());
connect();
