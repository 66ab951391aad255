// A page that turns someone away goes on asking, and moves on once the answer is another.

const POLL_MS = 3000;
const FETCH_TIMEOUT_MS = 10_000;

/** @param {Document} page */
const refusal = (page) => page.querySelector("[data-refusal]")?.getAttribute("data-refusal");
const address = document.querySelector("[data-door]")?.getAttribute("data-door") ?? "";

async function ask() {
  const request = new AbortController();
  setTimeout(() => request.abort(), FETCH_TIMEOUT_MS);
  const response = await fetch(address, { headers: { "X-Live": "poll" }, signal: request.signal });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // An error may pass, and a proxy's page has no <main> of ours.
  const settled = response.status < 429 && page.querySelector("main.page, main.screen");
  if (settled && refusal(page) !== refusal(document)) location.replace(address);
}

async function poll() {
  if (!document.hidden) await ask().catch(() => {});
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
