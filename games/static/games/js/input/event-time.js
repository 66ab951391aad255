// An event's timeStamp older than this is taken to be wrong. iOS can give 0.
const MAX_EVENT_AGE_MS = 1000;

/**
 * When the finger or key landed, which on a busy phone is before the page hears of it.
 * @param {Event} event
 */
export function timeOf({ timeStamp }) {
  const now = performance.now();
  return timeStamp > 0 && timeStamp <= now && now - timeStamp < MAX_EVENT_AGE_MS ? timeStamp : now;
}
