// News of friends at a table. A match with a person is never interrupted: while one is in play the
// notices are hidden, and so the lobby's socket is closed.

import "./live.js";
import "./whereabouts.js";

const table = /** @type {HTMLElement} */ (document.querySelector(".table"));
const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));
// A whole room sits down at once, and its matches are about to begin.
const idlePhases = "backTo" in table.dataset ? ["over", "closed"] : ["waiting", "over", "closed"];

function showIfFree() {
  const free = "bot" in table.dataset || idlePhases.includes(table.dataset.phase ?? "");
  notices.toggleAttribute("hidden", !free);
}

notices.addEventListener("click", ({ target }) => {
  if (target instanceof Element) target.closest("[data-dismiss]")?.parentElement?.remove();
});
new MutationObserver(showIfFree).observe(table, { attributeFilter: ["data-phase"] });
showIfFree();
