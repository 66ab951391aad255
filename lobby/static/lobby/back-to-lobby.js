// For a page whose address redirects to the table once its form is sent, so that Back would bounce
// off it. Sending the form leaves the lobby in its place in the history. The page's forms need an
// explicit action. A classic script, because a module could arrive after the tap.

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
