// Sounds and announcements for what the server's states bring. A player's own taps are in hand.js.

/** @import {Places, State} from "../lib/types.js" */
/** @import {Voice} from "./voice.js" */
import { reshuffled } from "../board/board.js";
import { cardName } from "../board/cards.js";
import { sound } from "../lib/sound.js";

/**
 * @param {State | null} last
 * @param {State} next
 * @param {string} opponent
 * @param {Voice} voice
 */
export function cue(last, next, opponent, voice) {
  if (!last) return;
  const them = 1 - next.seat;
  const newPhase = last.phase !== next.phase;

  if (next.rounds.length > last.rounds.length || (next.result && !last.result)) {
    const winner = next.result ? next.result.winner : next.rounds[next.rounds.length - 1].winner;
    sound(winner === next.seat ? "won" : "lost");
  } else if (next.phase === "countdown" && newPhase) {
    sound("shuffle");
    voice.announce(`Round ${next.round}. Get ready.`);
  } else if (next.phase === "playing" && newPhase) {
    sound("go");
    voice.flash("Go!", 700);
    voice.announce(`${describePiles(next)} ${describeHand(next)}`);
  } else if (next.phase === "playing") {
    const news = [];
    if (next.flips !== last.flips) {
      const shuffled = reshuffled(last, next);
      sound(shuffled ? "shuffle" : "flip");
      if (shuffled) voice.flash("Side piles reshuffled");
      news.push("Flipped.", describePiles(next));
    } else if (next.left[them] < last.left[them]) {
      sound("theirs");
      news.push(describePiles(next));
    }
    if (next.asked[them] && !last.asked[them]) {
      sound("ask");
      news.push(`${opponent} wants to flip.`);
    }
    const drawn = next.hand.filter((card) => card && !last.hand.includes(card));
    if (drawn.length) news.push(`You drew ${list(drawn)}.`);
    if (news.length) voice.announce(news.join(" "));
  } else if (next.rematch[them] && !last.rematch[them]) {
    sound("ask");
  }
}

/** @param {State} view */
export function describePiles({ piles }) {
  return piles.some(Boolean) ? `Piles: ${list(piles)}.` : "The piles are face down.";
}

/**
 * Empty places are named too, so that the third card heard is key 3.
 * @param {State} view
 */
export function describeHand({ phase, hand }) {
  if (phase === "paused" || !hand.some(Boolean)) return "You have no cards to see.";
  return `Your hand: ${hand.map((card) => (card ? cardName(card) : "empty")).join(", ")}.`;
}

/** @param {Places} cards */
function list(cards) {
  return cards.flatMap((card) => (card ? [cardName(card)] : [])).join(", ");
}
