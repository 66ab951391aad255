// Once this page's form is sent, its address redirects to the table, which would trap the Back
// button. So sending the form replaces the page with the lobby in the history. The page's forms
// need an explicit action. A classic script, because a module could arrive after the tap.

{
  const lobby = document.currentScript?.dataset.lobby ?? "/";
  let replaced = false;

  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (event.defaultPrevented || form.method !== "post") return;
    history.replaceState(null, "", lobby);
    replaced = true;
  });
  // The back-forward cache brings back this page, whatever its address now says.
  addEventListener("pageshow", (event) => event.persisted && replaced && location.replace(lobby));
}
