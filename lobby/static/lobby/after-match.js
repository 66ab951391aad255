// The result sheet's live part. It follows the match that has just ended, and its friend buttons
// post without leaving the table.

import { refresh, setSource } from "./live.js";

const FAILED = gettext("That didn’t go through.");

const table = /** @type {HTMLElement} */ (document.querySelector(".table"));
const part = /** @type {HTMLElement} */ (document.getElementById("after-match"));
const problem = /** @type {HTMLElement} */ (document.getElementById("after-match-problem"));
const form = /** @type {HTMLFormElement} */ (document.getElementById("after-match-form"));

let posting = false;

/** @param {string} text */
function showProblem(text) {
  problem.textContent = text;
  problem.hidden = !text;
}

function followMatch() {
  const { ended } = table.dataset;
  const url = ended ? `${part.dataset.source}?match=${ended}` : "";
  if (url === part.dataset.live) return;
  showProblem("");
  setSource(part, url);
}

/**
 * @param {string} url
 * @returns {Promise<string>} What went wrong, if anything did.
 */
async function post(url) {
  try {
    const body = new FormData(form);
    const headers = { Accept: "application/json" };
    const response = await fetch(url, { method: "POST", body, headers, redirect: "manual" });
    if (response.ok || response.type === "opaqueredirect") return "";
    return (await response.json()).message;
  } catch {
    return FAILED;
  }
}

part.addEventListener("click", async ({ target }) => {
  const button = target instanceof Element && target.closest("[data-posts]");
  if (!button || posting) return;
  posting = true;
  button.setAttribute("aria-busy", "true");
  showProblem(await post(button.getAttribute("data-posts") ?? ""));
  button.removeAttribute("aria-busy");
  posting = false;
  refresh();
});
new MutationObserver(followMatch).observe(table, { attributeFilter: ["data-ended"] });
followMatch();
