// Replaces a page once its player has signed out or switched in another tab. Each page notes whose
// it is in localStorage, which grants nothing. A classic script, so that it is there before the page
// can be tapped.

const KEY = "speed.viewer";
const { viewer, address } = document.currentScript?.dataset ?? {};

/** @returns {string | null | undefined} Undefined where storage is blocked. */
function latestViewer() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return undefined;
  }
}

/** False on an error page that does not know, and on a visitor's page from the browser's cache. */
function isNews() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  return Boolean(viewer) || (viewer === "" && load?.type !== "back_forward");
}

try {
  if (isNews()) localStorage.setItem(KEY, viewer ?? "");
} catch {
  // Blocked or full.
}

const isNoted = latestViewer() === viewer;
const csrfToken = () => /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1];
const hadCookies = Boolean(csrfToken());
const isSomeoneElses = () =>
  Boolean(viewer) && ((isNoted && latestViewer() !== viewer) || (hadCookies && !csrfToken()));

const startAgain = () => {
  // Hidden at once, because the new page may be slow to come.
  document.body?.replaceChildren();
  location.replace(address ?? "/");
};

// Signing in gives the browser a new token.
const renewTokens = () => {
  const token = csrfToken();
  if (!token) return;
  for (const input of document.getElementsByName("csrfmiddlewaretoken")) {
    input.setAttribute("value", token);
  }
};

const catchUp = () => (isSomeoneElses() ? startAgain() : renewTokens());

addEventListener("pageshow", (event) => {
  if (event.persisted) (viewer && !isNoted ? startAgain : catchUp)();
});
addEventListener("focus", catchUp);
addEventListener("storage", catchUp);
addEventListener("signed-out", startAgain);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
document.addEventListener("click", renewTokens, { capture: true });
document.addEventListener("submit", (event) => {
  if (isSomeoneElses()) event.preventDefault();
  catchUp();
});
