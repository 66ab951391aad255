// The dialog that blocks the opponent or reports their name, without leaving the table.

import { find, findAll, write } from "../lib/dom.js";

const FAILED = gettext("That didn’t go through. Try again.");
const SIGNED_OUT = gettext("You are signed out. Sign in and try again.");

/**
 * @param {HTMLElement} dialog
 * @param {(blocked: boolean) => void} changed Called when this player blocks or unblocks.
 */
export function listenToSafety(dialog, changed) {
  const form = /** @type {HTMLFormElement} */ (find(dialog, "form"));
  const outcome = find(dialog, "[role=status]");
  let posting = false;

  /** @param {HTMLElement} button */
  async function press(button) {
    if (posting) return;
    posting = true;
    button.setAttribute("aria-busy", "true");
    write(outcome, "");
    const problem = await post(button.dataset.url ?? "", form);
    button.removeAttribute("aria-busy");
    posting = false;
    write(outcome, problem || (button.dataset.done ?? ""));
    if (problem || button.dataset.does === "report") return;

    const blocked = button.dataset.does === "block";
    const opposite = find(dialog, blocked ? "[data-does=unblock]" : "[data-does=block]");
    opposite.hidden = false;
    opposite.focus();
    button.hidden = true;
    changed(blocked);
  }

  for (const button of findAll(dialog, "[data-does]")) {
    button.addEventListener("click", () => press(button));
  }
  dialog.addEventListener("close", () => write(outcome, ""));
}

/**
 * @param {string} url
 * @param {HTMLFormElement} form
 * @returns {Promise<string>} What went wrong, if anything did.
 */
async function post(url, form) {
  try {
    const response = await fetch(url, {
      method: "POST",
      body: new FormData(form),
      headers: { Accept: "application/json" },
      redirect: "manual",
    });
    if (response.type === "opaqueredirect") return SIGNED_OUT;
    return response.ok ? "" : (await response.json()).message;
  } catch {
    return FAILED;
  }
}
