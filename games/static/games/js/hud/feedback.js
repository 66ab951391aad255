// Sounds and announcements for a change in the server's state. hand.js has those for own taps.

/** @import {Places, State, Wording} from "../lib/types.js" */
/** @import {Announcer} from "./announcer.js" */
import { reshuffled } from "../board/board.js";
import { cardName } from "../board/cards.js";
import { sound } from "../lib/sound.js";
import { fill } from "../lib/words.js";

/**
 * @param {State | null} last
 * @param {State} next
 * @param {string} opponent
 * @param {Announcer} announcer
 * @param {Wording} wording
 */
export function announceChanges(last, next, opponent, announcer, wording) {
  if (!last) return;
  const them = 1 - next.seat;
  const newPhase = last.phase !== next.phase;

  if (next.rounds.length > last.rounds.length || (next.result && !last.result)) {
    const winner = next.result ? next.result.winner : next.rounds[next.rounds.length - 1].winner;
    sound(winner === next.seat ? "won" : "lost");
  } else if (next.phase === "countdown" && newPhase) {
    sound("shuffle");
    const text = wording.roundStart ?? gettext("Round %(round)s. Get ready.");
    if (text) announcer.announce(fill(text, { round: next.round }));
  } else if (next.phase === "playing" && newPhase) {
    sound("go");
    announcer.flash(gettext("Go!"), 700);
    announcer.announce(`${describePiles(next)} ${describeHand(next)}`);
  } else if (next.phase === "playing") {
    const news = [];
    if (next.flips !== last.flips) {
      const shuffled = reshuffled(last, next);
      sound(shuffled ? "shuffle" : "flip");
      if (shuffled) announcer.flash(gettext("Side piles reshuffled"));
      news.push(gettext("Flipped."), describePiles(next));
    } else if (next.left[them] < last.left[them]) {
      sound("theirs");
      news.push(describePiles(next));
    }
    if (next.asked[them] && !last.asked[them]) {
      sound("ask");
      news.push(fill(gettext("%(name)s wants to flip."), { name: opponent }));
    }
    const drawn = next.hand.filter((card) => card && !last.hand.includes(card));
    // Translators: Spoken. The cards are bare names, such as “king, 7”.
    if (drawn.length) news.push(fill(gettext("You drew %(cards)s."), { cards: list(drawn) }));
    if (news.length) announcer.announce(news.join(" "));
  } else if (next.rematch[them] && (!last.rematch[them] || proposesAnew(last, next))) {
    sound("ask");
  }
}

/** @param {State} view */
export function describePiles({ piles }) {
  return piles.some(Boolean)
    ? fill(gettext("Piles: %(cards)s."), { cards: list(piles) })
    : gettext("The piles are face down.");
}

/**
 * Empty places are named too, so that the third card heard is key 3.
 * @param {State} view
 */
export function describeHand({ phase, hand }) {
  if (phase === "paused" || !hand.some(Boolean)) return gettext("You have no cards to see.");
  const names = hand.map((card) => (card ? cardName(card) : pgettext("place in a hand", "empty")));
  return fill(gettext("Your hand: %(cards)s."), { cards: names.join(", ") });
}

/** @param {Places} cards */
function list(cards) {
  return cards.flatMap((card) => (card ? [cardName(card)] : [])).join(", ");
}

/**
 * @param {State} last
 * @param {State} next
 */
function proposesAnew(last, next) {
  const them = 1 - next.seat;
  return JSON.stringify(last.proposals[them]) !== JSON.stringify(next.proposals[them]);
}
