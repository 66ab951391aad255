// Renders each .chart from the description inside it: see games/history/charts.py.

import { find, findAll } from "../lib/dom.js";

/**
 * @typedef {object} Description
 * @property {"line" | "steps" | "bar" | "stacked"} kind
 * @property {Record<string, (number | number[] | null)[]>} series
 * @property {string[]} labels
 * @property {string} x_title
 * @property {string} y_title
 * @property {boolean} from_zero
 */

// Each stands out on light and on dark. Lines also differ in their dashes.
const COLOURS = ["#1a9c85", "#d9730d", "#5b7fe0", "#c957a8"];
const DASHES = [[], [6, 4], [2, 3], [10, 3, 2, 3]];
const MAX_DOTS = 40;
const RANKS = 13;

const { Chart } = /** @type {any} */ (window);
Chart.defaults.font.size = 0.75 * parseFloat(getComputedStyle(document.documentElement).fontSize);

/** @param {HTMLElement} box */
function render(box) {
  /** @type {Description} */
  const { kind, series, labels, x_title, y_title, from_zero } = JSON.parse(
    find(box, "script").textContent ?? "",
  );
  const stacked = kind === "stacked";
  const hasBars = stacked || kind === "bar";
  /** @param {string} text */
  const axis = (text) => ({
    stacked,
    title: { display: Boolean(text), text },
    ticks: { maxRotation: 0, autoSkipPadding: 12, precision: 2 },
    grid: { color: "#8883" },
  });
  const datasets = Object.entries(series).map(([label, data], index) => ({
    label,
    data,
    backgroundColor: hasBars ? COLOURS[index] : "transparent",
    pointBackgroundColor: COLOURS[index],
    borderColor: COLOURS[index],
    borderDash: DASHES[index],
    borderWidth: hasBars ? 0 : 2.5,
    maxBarThickness: 64,
    stepped: kind === "steps",
    pointRadius: kind === "steps" || data.length > MAX_DOTS ? 0 : 2.5,
    spanGaps: true,
    clip: false, // A line along an edge is not clipped.
  }));
  const x = { ...axis(x_title), type: labels.length ? "category" : "linear", bounds: "data" };
  const y = { ...axis(y_title), beginAtZero: from_zero };
  const whole = (/** @type {unknown} */ value) => !value || Number.isInteger(value);
  if (datasets.every(({ data }) => data.every((v) => whole(Array.isArray(v) ? v[1] : v))))
    y.ticks.precision = 0;
  if (!labels.length) Object.assign(x.ticks, { precision: 0, includeBounds: false });
  // Labels as short as a card's rank all fit, even on a phone.
  if (labels.length && labels.length <= RANKS && labels.every((text) => text.length <= 2))
    Object.assign(x.ticks, { autoSkip: false });
  const config = {
    type: hasBars ? "bar" : "line",
    data: { labels, datasets },
    options: {
      locale: document.documentElement.lang,
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: false },
      plugins: { legend: { display: datasets.length > 1, labels: { boxHeight: 6 } } },
      scales: { x, y },
    },
  };
  colourText(config.options, box);
  return new Chart(find(box, "canvas"), config);
}

/**
 * @param {any} options
 * @param {Element} element Whose text colour to take.
 */
function colourText({ scales, plugins }, element) {
  const { color } = getComputedStyle(element);
  for (const axis of [scales.x, scales.y]) axis.ticks.color = axis.title.color = color;
  plugins.legend.labels.color = color;
}

const charts = findAll(document, ".chart").map(render);

// A canvas keeps the colours that it was painted in, so it is told when the theme changes.
function repaint() {
  for (const chart of charts) {
    colourText(chart.config.options, chart.canvas);
    chart.update();
  }
}

for (const query of ["(prefers-color-scheme: dark)", "(forced-colors: active)"]) {
  matchMedia(query).addEventListener("change", repaint);
}
// The admin has a switch of its own.
new MutationObserver(repaint).observe(document.documentElement, {
  attributeFilter: ["data-theme"],
});
