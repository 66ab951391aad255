// Stops the phone from sleeping, zooming or scrolling during play.

/**
 * Plain http has no wake lock. WebKit grants one only after a tap, and every browser drops it when
 * the page is hidden. A page on which people wait has a #may-sleep note, for when there is none.
 */
export function stayAwake() {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  const request = async () => {
    if (document.hidden || lock?.released === false) return;
    lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (!lock && !document.hidden) showOnce(document.getElementById("may-sleep"));
  };
  // A touch on the cards makes no click.
  for (const type of ["visibilitychange", "touchend", "click", "keydown"]) {
    document.addEventListener(type, request, { capture: true, passive: true });
  }
  request();
}

/** @param {HTMLElement | null} note */
function showOnce(note) {
  if (!note) return;
  const key = `speed.told.${note.dataset.once}`;
  try {
    if (sessionStorage.getItem(key)) return;
    sessionStorage.setItem(key, "true");
  } catch {
    // Storage is blocked, so each page says it.
  }
  note.hidden = false;
}

/**
 * CSS stops zooming, selecting and pull-to-refresh everywhere but in iOS Safari, which needs these.
 * @param {HTMLElement} table
 */
export function blockGestures(table) {
  table.addEventListener(
    "touchstart",
    (event) => {
      // Cancelling a touch also cancels its click, which ordinary controls rely on.
      if (shouldBlock(event, ".bar, .sheet, .stall") && event.cancelable) event.preventDefault();
    },
    { passive: false },
  );
  table.addEventListener(
    "gesturestart",
    (event) => shouldBlock(event, ".sheet") && event.preventDefault(),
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
function shouldBlock({ target }, exempt) {
  const zoomed = (visualViewport?.scale ?? 1) > 1;
  return !zoomed && !(target instanceof Element && target.closest(exempt));
}
