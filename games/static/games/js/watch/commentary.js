// One line that tells a spectator what is going on at a table.

/** @import {Link, PublicState} from "../lib/types.js" */
/** @import {Feed} from "./feed.js" */
import { fill, fillUnbroken, minutesAndSeconds, secondsUntil } from "../lib/words.js";

/**
 * `kind` marks the lines that should stand out.
 * @typedef {{text: string, kind?: "race" | "result"}} Comment
 */

/** @type {Link[]} */
const SHUT_OUT = ["barred", "signed-out", "banned"];

/**
 * @param {Feed} feed
 * @param {string[]} names In seat order, marked as names.
 * @returns {Comment}
 */
export function commentOn({ link, state, clock, race }, names) {
  if (SHUT_OUT.includes(link)) return { text: gettext("You can’t watch this table any more") };
  if (link === "limited") return { text: gettext("Too many people are watching") };
  if (!state) return { text: gettext("Connecting") };
  if (state.result) return { text: ending(state, names), kind: "result" };
  if (link !== "open") return { text: gettext("Reconnecting") };
  if (state.phase === "between" && state.rounds.length > 0) {
    const name = names[state.rounds[state.rounds.length - 1].winner];
    return { text: fill(gettext("%(name)s wins the round"), { name }), kind: "result" };
  }
  if (state.phase === "playing" && race) {
    // Translators: Both went for one pile, and this player was first by so many milliseconds.
    const sentence = gettext("%(name)s by %(ms)s ms");
    const values = { name: names[race.winner], ms: race.ms || "<1" };
    return { text: fillUnbroken(sentence, values), kind: "race" };
  }
  return { text: progress(state, clock, names) };
}

/**
 * @param {PublicState} state
 * @param {string[]} names
 */
function ending({ result, rounds, one_match }, names) {
  const winner = result?.winner ?? null;
  if (winner === null)
    return result?.how === "played" ? gettext("It’s a draw") : gettext("Match abandoned");
  const isWalkover = one_match && result?.how === "forfeited" && rounds.length === 0;
  const sentence = isWalkover
    ? gettext("%(name)s wins by walkover")
    : gettext("%(name)s wins the match");
  return fill(sentence, { name: names[winner] });
}

/**
 * @param {PublicState} state
 * @param {number} clock
 * @param {string[]} names
 */
function progress({ phase, here, ready, holding, asked, until, ends_at, claim }, clock, names) {
  /** @param {(seat: number) => boolean} test */
  const who = (test) => names.filter((_, seat) => test(seat));
  /** @param {number | null | undefined} at */
  const timeLeft = (at) => (at ? ` · ${minutesAndSeconds(secondsUntil(at, clock))}` : "");
  switch (phase) {
    case "waiting":
      return waitingFor(who((seat) => !here[seat] || !ready[seat])) + timeLeft(ends_at);
    case "paused": {
      const missing = who((seat) => !here[seat] || holding[seat]);
      if (missing.length !== 1) return gettext("Paused");
      // Only a room's table, which has an `ends_at`, makes a claim automatically.
      return `${gettext("Paused")} · ${waitingFor(missing)}${timeLeft(ends_at && claim?.at)}`;
    }
    case "countdown": {
      const seconds = Math.max(1, secondsUntil(until ?? 0, clock));
      return fill(gettext("Starting in %(seconds)s"), { seconds });
    }
    case "playing": {
      const [name] = who((seat) => asked[seat]);
      return name ? fill(gettext("%(name)s wants to flip"), { name }) : "";
    }
    case "closed":
      return gettext("This table has closed");
    default:
      return "";
  }
}

/** @param {string[]} names */
function waitingFor(names) {
  return names.length === 1
    ? fill(gettext("Waiting for %(name)s"), { name: names[0] })
    : gettext("Waiting for both players");
}
