// The result sheet's live part. It follows the match that has just ended, and its friend buttons
// post without leaving the table.

import { post } from "../games/js/lib/post.js";
import { refresh, setSource } from "./live.js";

const MESSAGES = { failed: gettext("That didn’t go through."), redirected: "" };

const table = /** @type {HTMLElement} */ (document.querySelector(".table"));
const part = /** @type {HTMLElement} */ (document.getElementById("after-match"));
const note = /** @type {HTMLElement} */ (document.getElementById("after-match-problem"));
const form = /** @type {HTMLFormElement} */ (document.getElementById("after-match-form"));

/** @param {string} text */
function showProblem(text) {
  note.textContent = text;
  note.hidden = !text;
}

function followMatch() {
  const { ended } = table.dataset;
  const url = ended ? `${part.dataset.source}?match=${ended}` : "";
  if (url === part.dataset.live) return;
  showProblem("");
  setSource(part, url);
}

part.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element && target.closest("[data-posts]");
  if (!button) return;
  const problem = await post(form, button.getAttribute("data-posts") ?? "", button, MESSAGES);
  if (problem === null) return;
  showProblem(problem);
  refresh();
});
new MutationObserver(followMatch).observe(table, { attributeFilter: ["data-ended"] });
followMatch();
