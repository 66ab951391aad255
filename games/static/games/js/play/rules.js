/** @import {Card} from "../lib/types.js" */

const RANKS = "A23456789TJQK";

/**
 * The browser's copy of the rule, so that a card can move before the server answers.
 * @param {Card} card
 * @param {Card} top
 */
export function fits(card, top) {
  const gap = Math.abs(RANKS.indexOf(card.charAt(0)) - RANKS.indexOf(top.charAt(0)));
  return gap === 1 || gap === RANKS.length - 1;
}
