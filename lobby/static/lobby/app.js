// Speed as an app: its service worker, and the hint about the home screen, which is shown once.

const HINT_SEEN = "speed.home-screen-hint";

const isInstalled = matchMedia("(display-mode: standalone)").matches;

function registerWorker() {
  if (location.protocol !== "https:" && !isInstalled) return;
  // With the language in its address, a new one fetches the offline page again.
  const address = `/sw.js?${document.documentElement.lang}`;
  navigator.serviceWorker?.register(address).catch(() => {}); // As in a private window.
}

function showHint() {
  const hint = document.getElementById("home-screen-hint");
  if (!hint || isInstalled || !matchMedia("(pointer: coarse)").matches) return;
  try {
    if (localStorage.getItem(HINT_SEEN)) return;
  } catch {
    return; // It could not be kept to once.
  }
  hint.hidden = false;
  // It is far down the page, so it counts only when it has been on the screen.
  new IntersectionObserver(
    (entries) => entries.some((each) => each.isIntersecting) && localStorage.setItem(HINT_SEEN, "1"),
    { threshold: 0.9 },
  ).observe(hint);
}

addEventListener("DOMContentLoaded", showHint);
addEventListener("load", registerWorker);
