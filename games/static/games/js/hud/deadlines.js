// Countdowns to a claim or a forfeit, in words.

/** @import {State} from "../lib/types.js" */
import { fill, fillUnbroken, minutesAndSeconds, secondsUntil } from "../lib/words.js";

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

/**
 * The clock that runs while one player keeps the other waiting, from this player's side.
 * @param {State} view
 * @param {number} clock
 * @param {string} opponent
 */
export function claimOnTheMatch({ seat, claim, one_match }, clock, opponent) {
  if (claim?.prize !== "match") return { timer: "", claimable: false };
  const seconds = secondsUntil(claim.at, clock);
  if (one_match) {
    return { timer: absenceWarning(claim.seat === seat, opponent, seconds), claimable: false };
  }
  if (claim.seat === seat) {
    const timer = seconds
      ? fillUnbroken(gettext("You can claim the match in %(seconds)s s"), { seconds })
      : "";
    return { timer, claimable: !seconds };
  }
  return { timer: theirClaim(opponent, seconds), claimable: false };
}

/**
 * @param {string} name
 * @param {number} seconds
 */
export function theirClaim(name, seconds) {
  const sentence = seconds
    ? gettext("%(name)s can claim the match in %(seconds)s s")
    : gettext("%(name)s can claim the match now");
  return fillUnbroken(sentence, { name, seconds });
}
