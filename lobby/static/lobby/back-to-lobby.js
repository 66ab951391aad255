// Once the form is sent on a page with back_to_lobby.html, its address redirects to the table, which
// would trap the Back button. So sending the form replaces the page with the lobby in the history.
// The page's forms need an explicit action.

let replacedWith = "";

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const lobby = document.querySelector("meta[name=back-to-lobby]")?.getAttribute("content");
  if (!lobby || event.defaultPrevented || form.method !== "post") return;
  history.replaceState(null, "", lobby);
  replacedWith = lobby;
});
// The back-forward cache brings back this page, whatever its address now says.
addEventListener("pageshow", (event) => {
  if (event.persisted && replacedWith) location.replace(replacedWith);
});
