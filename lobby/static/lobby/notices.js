// News of friends at a table. A match with a person is never interrupted: while one is in play the
// notices are hidden, and so the lobby's socket is closed.

import "./live.js";
import "./whereabouts.js";

const IDLE_PHASES = ["waiting", "over", "closed"];

const table = /** @type {HTMLElement} */ (document.querySelector(".table"));
const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));

function showIfFree() {
  const free = "bot" in table.dataset || IDLE_PHASES.includes(table.dataset.phase ?? "");
  notices.toggleAttribute("hidden", !free);
}

notices.addEventListener("click", ({ target }) => {
  if (target instanceof Element) target.closest("[data-dismiss]")?.parentElement?.remove();
});
new MutationObserver(showIfFree).observe(table, { attributeFilter: ["data-phase"] });
showIfFree();
