// Chart.js paints its text once, so it is told when the admin's theme changes.

const { Chart } = /** @type {any} */ (window);

function repaint() {
  for (const chart of Object.values(Chart.instances)) {
    const { color } = getComputedStyle(chart.canvas);
    for (const axis of Object.values(chart.config.options.scales)) {
      axis.ticks.color = axis.title.color = color;
    }
    chart.update();
  }
}

new MutationObserver(repaint).observe(document.documentElement, {
  attributeFilter: ["data-theme"],
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
