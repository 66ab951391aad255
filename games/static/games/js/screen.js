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
      const control =
        event.target instanceof Element && event.target.closest(".bar, .sheet, .stall");
      if (!control && event.cancelable) event.preventDefault();
    },
    { passive: false },
  );
  for (const type of ["gesturestart", "contextmenu", "dragstart"]) {
    table.addEventListener(type, (event) => event.preventDefault());
  }
}
