// Stacks the rows of an admin list that is wider than its container: see css/admin.css.

import { findAll } from "../lib/dom.js";

/** @param {HTMLTableElement} table */
function labelCells(table) {
  const headings = findAll(table, "thead th").map((heading) =>
    ((heading.querySelector(".text") ?? heading).textContent ?? "").trim(),
  );
  for (const row of table.tBodies[0].rows) {
    [...row.cells].forEach((cell, column) => {
      if (headings[column]) cell.dataset.label = headings[column];
    });
  }
}

/**
 * Whether it fits depends on the names in it and on the sidebar, which no media query knows.
 * @param {HTMLTableElement} table
 * @param {HTMLElement} place
 */
function fit(table, place) {
  table.classList.remove("stacked");
  table.classList.toggle("stacked", table.offsetWidth > place.clientWidth);
}

for (const place of findAll(document, "#changelist .results, .inline-group .tabular")) {
  const table = /** @type {HTMLTableElement} */ (place.querySelector("table"));
  labelCells(table);
  fit(table, place);
  // In the next frame, because stacking changes the height that is being observed.
  new ResizeObserver(() => requestAnimationFrame(() => fit(table, place))).observe(place);
}
