// A page that turns someone away polls, and loads the address again once its answer changes.

import { fetchPage } from "../games/js/lib/page.js";
import { poll } from "./poll.js";

const POLL_MS = 3000;

/** @param {Document} page */
const refusal = (page) => page.querySelector("[data-refusal]")?.getAttribute("data-refusal");
const address = document.querySelector("[data-refusal]")?.getAttribute("data-source") ?? "";

async function retry() {
  const { page, isOurs } = await fetchPage(address, { isPoll: true });
  if (isOurs && refusal(page) !== refusal(document)) location.replace(address);
}

poll(() => retry().catch(() => {}), POLL_MS);
