// Keeps a page in step with the browser's cookies, which another tab may have changed. A classic
// script, so that it is there before the page can be tapped.

const { viewer, cookie, address } = document.currentScript?.dataset ?? {};

/** @param {string} [name] */
const readCookie = (name) =>
  document.cookie
    .split("; ")
    .find((pair) => pair.startsWith(`${name}=`))
    ?.split("=")[1];

const isSomeoneElses = () => Boolean(viewer) && readCookie(cookie) !== viewer;

const startAgain = () => {
  // Hidden at once, because the new page may be slow to come.
  document.body.replaceChildren();
  location.replace(address ?? "/");
};

// Signing in gives the browser a new token.
const renewTokens = () => {
  const token = readCookie("csrftoken");
  if (!token) return;
  for (const input of document.getElementsByName("csrfmiddlewaretoken")) {
    input.setAttribute("value", token);
  }
};

const catchUp = () => (isSomeoneElses() ? startAgain() : renewTokens());

addEventListener("pageshow", (event) => event.persisted && catchUp());
addEventListener("focus", catchUp);
addEventListener("signed-out", startAgain);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
document.addEventListener("click", renewTokens, { capture: true });
document.addEventListener("submit", (event) => {
  if (isSomeoneElses()) event.preventDefault();
  catchUp();
});
