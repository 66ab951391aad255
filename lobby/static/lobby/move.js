// On a page at the machine's bare address: if this phone can reach its .local name too, go there,
// since that name outlasts the address. Until that is known, the page is left as it is.

import { sendPreferences } from "../games/js/lib/preferences.js";

const PROBE_MS = 4000;

const local = document.getElementById("move");
const { origin = "", route = "", token = "", onEvent } = local?.dataset ?? {};

// What is shown only once would be lost. An installed app would get a browser's bars.
let stays =
  document.querySelector("[data-stay]") !== null || matchMedia("(display-mode: standalone)").matches;
let isTrying = false;

async function isSameSite() {
  const request = new AbortController();
  setTimeout(() => request.abort(), PROBE_MS);
  const response = await fetch(origin + route, { signal: request.signal });
  return (await response.json()).site === local?.getAttribute("content");
}

async function move() {
  if (!(await isSameSite()) || stays) return;
  await sendPreferences();
  const response = await fetch(route, {
    method: "POST",
    headers: { "X-CSRFToken": token, "X-Live": "1" },
    body: new URLSearchParams({ next: location.pathname + location.search }),
  });
  const { url } = await response.json();
  if (stays) return;
  // The other address takes this browser's players without asking only if it sees who sent them.
  const policy = Object.assign(document.createElement("meta"), { name: "referrer" });
  policy.content = "origin";
  document.head.append(policy);
  location.replace(url + location.hash);
}

async function tryToMove() {
  if (stays || isTrying) return;
  isTrying = true;
  await move().catch(() => {}); // Many phones cannot look up such a name.
  isTrying = false;
}

if (onEvent) {
  addEventListener(onEvent, tryToMove);
} else if (local) {
  for (const type of ["click", "input"]) addEventListener(type, () => (stays = true), true);
  tryToMove();
}
