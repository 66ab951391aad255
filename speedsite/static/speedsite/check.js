// /check/: tries a form, a socket and the round trip. The words for each result are in the page.

const PATIENCE_MS = 8000;
const WARNINGS = ["warn", "slow", "uneven"];

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} id
 * @param {string} result
 * @param {string | null} [page] HTML from the site, which may hold advice for whoever runs it.
 */
function show(id, result, page) {
  part(id).dataset.result = result;
  for (const each of part(id).querySelectorAll("[data-when]")) {
    each.toggleAttribute("hidden", !each.getAttribute("data-when")?.split(" ").includes(result));
  }
  const fault = new DOMParser()
    .parseFromString(page ?? "", "text/html")
    .querySelector("[data-fault]");
  if (fault) part(id).append(fault);
}

/** Posts a form, as Play does. */
async function tryCookies() {
  const form = /** @type {HTMLFormElement} */ (part("cookies").querySelector("form"));
  const request = new AbortController();
  setTimeout(() => request.abort(), PATIENCE_MS);
  try {
    const options = { method: "POST", body: new FormData(form), signal: request.signal };
    const response = await fetch(location.pathname, options);
    if (response.status === 204) return show("cookies", "good");
    if (response.status >= 500) return show("cookies", "silent");
    show("cookies", keepsCookies() ? "refused" : "blocked", await response.text());
  } catch {
    show("cookies", "silent");
  }
}

/** Tells a browser that blocks cookies from a proxy that drops them. */
function keepsCookies() {
  document.cookie = "speed_check=1; max-age=5; samesite=lax";
  return document.cookie.includes("speed_check=");
}

/**
 * @param {WebSocket} socket
 * @returns {Promise<{fault?: string | null} | null>} Null if the socket closes or stays silent.
 */
function nextMessage(socket) {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS, null);
    socket.onclose = () => resolve(null);
    socket.onmessage = ({ data }) => resolve(JSON.parse(data));
  });
}

/** @returns {Promise<number[]>} The round trips, or none if the socket fails. */
async function trySocket() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/check/`);
  const hello = await nextMessage(socket);
  const trips = [];
  let result = !hello ? "blocked" : hello.fault ? "refused" : "good";
  const started = performance.now();
  // A slow link gets fewer tries, so that they end before the site hangs up.
  while (
    result === "good" &&
    trips.length < Number(part("socket").dataset.echoes) &&
    performance.now() - started < PATIENCE_MS
  ) {
    const sent = performance.now();
    socket.send("echo");
    if (await nextMessage(socket)) trips.push(performance.now() - sent);
    else result = "dropped";
  }
  socket.close();
  show("socket", result, hello?.fault);
  return result === "good" ? trips : [];
}

/** @param {number[]} trips */
function judge(trips) {
  if (trips.length === 0) return show("trip", "untried");
  trips.sort((a, b) => a - b);
  const median = trips[Math.floor(trips.length / 2)];
  const fair = Number(part("trip").dataset.fairMs);
  for (const figure of part("trip").querySelectorAll("[data-ms]")) {
    figure.textContent = String(Math.ceil(median));
  }
  show("trip", median > fair ? "slow" : Math.max(...trips) > fair ? "uneven" : "good");
}

async function check() {
  await tryCookies();
  judge(await trySocket());
  const results = [...document.querySelectorAll("section[data-result]")]
    .map((section) => section.getAttribute("data-result") ?? "")
    .filter((result) => result !== "good");
  const playable = results.every((result) => WARNINGS.includes(result));
  show("verdict", results.length === 0 ? "good" : playable ? "warn" : "bad");
}

check();
