// What the table says about its rules: the terms, How to play, and a beginner's tips.

/** @import {State, Terms, Wording} from "../lib/types.js" */
/** @import {Game} from "../play/game.js" */
import { cardName } from "../board/cards.js";
import { find, findAll, write } from "../lib/dom.js";
import { preferences, suggest } from "../lib/preferences.js";
import { areUsual, describe } from "../lib/terms.js";
import { fill } from "../lib/words.js";

const TUTORIAL_LEVEL = "patient";

/**
 * @param {State} view
 * @param {string} opponent
 * @param {Wording} wording
 */
export function renderRules({ terms, seat }, opponent, wording) {
  for (const place of findAll(document, "[data-terms]")) {
    // The line between the cards has no room for a long name.
    const name = place.closest(".line") ? "" : opponent;
    write(place, wording.terms ?? (areUsual(terms) ? "" : describe(terms, seat, name)));
  }
  for (const step of findAll(document, "[data-rule]")) {
    step.hidden = !terms[/** @type {keyof Terms} */ (step.dataset.rule)];
  }
  for (const ending of findAll(document, "[data-rounds]")) {
    ending.hidden = ending.dataset.rounds !== String(terms.rounds);
  }
  suggest("hints", terms.level === TUTORIAL_LEVEL);
}

/**
 * @param {HTMLElement} root
 * @param {Game} game
 */
export function renderTip(root, game) {
  const teaching = preferences.hints && game.playing && game.view?.terms.level === TUTORIAL_LEVEL;
  write(find(root, ".tip"), teaching ? nextStep(game) : "");
}

/** @param {Game} game */
function nextStep(game) {
  const view = game.view;
  const card = view?.hand.find((each) => game.pilesFor(each).length);
  const top = card && view?.piles[game.pilesFor(card)[0]];
  if (card && top) {
    // Translators: A tip for a beginner, on one line. The cards are bare names, such as “king” and “7”.
    const tip = gettext("%(card)s goes on %(top)s. Tap it!");
    const words = fill(tip, { card: cardName(card), top: cardName(top) });
    return words.charAt(0).toLocaleUpperCase() + words.slice(1);
  }
  // Translators: A tip for a beginner, on one line.
  return game.stuck && !view?.asked[view.seat] ? gettext("Nothing fits. Tap Flip!") : "";
}
