// The dialog that blocks the opponent or reports their name, without leaving the table.

import { find, findAll, write } from "../lib/dom.js";
import { post } from "../lib/post.js";

const MESSAGES = {
  failed: gettext("That didn’t go through. Try again."),
  redirected: gettext("You are signed out. Sign in and try again."),
};

/**
 * @param {HTMLElement} dialog
 * @param {(blocked: boolean) => void} changed Called when this player blocks or unblocks.
 */
export function listenToSafety(dialog, changed) {
  const form = /** @type {HTMLFormElement} */ (find(dialog, "form"));
  const outcome = find(dialog, "[role=status]");

  /** @param {HTMLElement} button */
  async function press(button) {
    write(outcome, "");
    const problem = await post(form, button.dataset.url ?? "", button, MESSAGES);
    if (problem === null) return;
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
