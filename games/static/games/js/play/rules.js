/** @import {Card, State} from "../lib/types.js" */

/**
 * Whether a card of the hand fits, so that it can move before the server answers. The server says
 * what each one goes on, and the page knows no rule.
 * @param {State | null} state
 * @param {Card} card
 * @param {Card} top
 */
export function fits(state, card, top) {
  return Boolean(state?.goes_on[state.hand.indexOf(card)]?.includes(top.charAt(0)));
}
