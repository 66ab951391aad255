// Countdowns to a claim or a forfeit, in words.

/** @import {State} from "../lib/types.js" */
import { fill, minutesAndSeconds, secondsUntil } from "../lib/words.js";

/**
 * Before the first deal.
 * @param {State} view
 * @param {number} clock
 * @param {string} name
 */
export function noShowWarning({ seat, here, ready, ends_at }, clock, name) {
  if (!ends_at || !ready[seat]) return "";
  const sentence = here[1 - seat]
    ? gettext("If %(name)s isn’t ready in %(time)s, you win")
    : gettext("If %(name)s doesn’t come in %(time)s, you win");
  return fill(sentence, { name, time: minutesAndSeconds(secondsUntil(ends_at, clock)) });
}

/**
 * @param {boolean} theirs Whether it is the opponent who is away.
 * @param {string} name
 * @param {number} seconds
 */
export function absenceWarning(theirs, name, seconds) {
  const sentence = theirs
    ? gettext("If %(name)s isn’t back in %(time)s, you win")
    : gettext("If you aren’t back in %(time)s, %(name)s wins");
  return fill(sentence, { name, time: minutesAndSeconds(seconds) });
}
