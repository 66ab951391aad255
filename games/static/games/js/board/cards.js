// A card's face and its name. templates/games/table/card.html has the same markup for pictures.

/** @import {Card} from "../lib/types.js" */

const SVG = "http://www.w3.org/2000/svg";
/** @type {Record<string, string | undefined>} */
const RANK_NAMES = {
  A: pgettext("card", "ace"),
  T: "10",
  J: pgettext("card", "jack"),
  Q: pgettext("card", "queen"),
  K: pgettext("card", "king"),
  X: pgettext("card", "joker"),
};

/**
 * Suits do not matter in Speed, and would take three times as long to hear.
 * @param {Card} card
 */
export function cardName([rank]) {
  return RANK_NAMES[rank] ?? rank;
}

/** @param {Card} card */
export function cardFace(card) {
  const [rank, suit] = card;
  const face = document.createElement("span");
  face.className = "card";
  face.dataset.face = card;
  const picture = rank === "X" ? "#joker" : `#suit-${suit}`;
  const pip = document.createElementNS(SVG, "svg");
  pip.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", picture);
  if (rank !== "X") {
    face.appendChild(document.createElement("b")).textContent = rank === "T" ? "10" : rank;
  }
  face.append(pip);
  return face;
}
