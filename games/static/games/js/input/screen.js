// Keeps the phone out of the game's way.

/** Plain http has no wake lock, and the browser drops one whenever the page is hidden. */
export function stayAwake() {
  const request = () => {
    if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
  };
  document.addEventListener("visibilitychange", request);
  request();
}

/**
 * CSS stops zooming, selecting and pull-to-refresh everywhere but in iOS Safari, which needs these.
 * @param {HTMLElement} table
 */
export function holdStill(table) {
  table.addEventListener(
    "touchstart",
    (event) => {
      // Cancelling a touch also cancels its click, which ordinary controls rely on.
      if (holds(event, ".bar, .sheet, .stall") && event.cancelable) event.preventDefault();
    },
    { passive: false },
  );
  table.addEventListener(
    "gesturestart",
    (event) => holds(event, ".sheet") && event.preventDefault(),
  );
  for (const type of ["contextmenu", "dragstart"]) {
    table.addEventListener(type, (event) => event.preventDefault());
  }
}

/**
 * Someone who has zoomed in on a sheet must be able to zoom out again.
 * @param {Event} event
 * @param {string} exempt
 */
function holds({ target }, exempt) {
  const zoomed = (visualViewport?.scale ?? 1) > 1;
  return !zoomed && !(target instanceof Element && target.closest(exempt));
}
