// Until the first deal, shows where the other player is. If the table closes first, the server
// redirects this part, and so the page, to the invite, which is still open.

import { setSource } from "./live.js";

const table = /** @type {HTMLElement} */ (document.querySelector(".table"));
const part = /** @type {HTMLElement} */ (document.getElementById("whereabouts"));

function source() {
  const { phase, ended } = table.dataset;
  // Neither a bot's table nor a room's has an invite.
  if ("bot" in table.dataset || "backTo" in table.dataset || ended) return "";
  if (phase === "closed") return `${part.dataset.source}?closed`;
  return phase === "waiting" ? (part.dataset.source ?? "") : "";
}

function followPhase() {
  if (source() !== part.dataset.live) setSource(part, source());
}

new MutationObserver(followPhase).observe(table, { attributeFilter: ["data-phase", "data-ended"] });
followPhase();
