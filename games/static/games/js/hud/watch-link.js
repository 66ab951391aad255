// The dialog that makes a link to watch this table, or stops it. lobby/share.js copies the link.

import { find, findAll } from "../lib/dom.js";

const FAILED = gettext("That didn’t go through. Try again.");

/** @param {HTMLElement} dialog */
export function listenToWatchLink(dialog) {
  const form = /** @type {HTMLFormElement} */ (find(dialog, "form"));
  const field = /** @type {HTMLInputElement} */ (find(dialog, "#link"));
  const note = find(dialog, "#copied");
  let latest = 0;

  /**
   * Each of the routes answers with the link as it now is.
   * @param {string} path
   * @param {RequestInit} [options]
   */
  async function ask(path, options) {
    const turn = ++latest;
    note.textContent = "";
    /** @type {{url: string | null} | null} */
    const answer = await fetch(path, options)
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (turn !== latest) return;
    if (!answer) return void (note.textContent = FAILED);
    field.value = answer.url ?? "";
    for (const part of findAll(dialog, "[data-shared]")) {
      part.hidden = part.dataset.shared !== String(Boolean(answer.url));
    }
  }

  for (const button of findAll(dialog, "[data-url]")) {
    button.addEventListener("click", () =>
      ask(button.dataset.url ?? "", { method: "POST", body: new FormData(form) }),
    );
  }
  // The other player may have made it, or stopped it.
  find(document, `[data-opens=${dialog.id}]`).addEventListener("click", () => ask(form.action));
  form.addEventListener("submit", (event) => event.preventDefault());
}
