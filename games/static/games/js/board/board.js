// Renders a table from a plain position, and animates whatever changed since the last one.
// It knows no socket and no input: anything that has positions can drive it.

/** @import {Card, Places, Position} from "../lib/types.js" */
/** @import {Placing} from "./layer.js" */
import { cardName } from "./cards.js";
import { find, findAll, label, show, write } from "../lib/dom.js";
import { Layer } from "./layer.js";
import { fill, hasEarlierWins, scoreLine } from "../lib/words.js";

const HAND_SIZE = 5;
// Enough that a whole hand played as one run can fly back and leave a card showing.
const TRAIL = HAND_SIZE + 2;
const HAND_LEVEL = 2;
const PILE_LEVEL = 10;
const DEAL_STEP_MS = 70;

export class Board {
  /** @type {Position | null} */
  #last = null;
  /** The cards seen to land on each pile, lowest first. */
  #trails = /** @type {Card[][]} */ ([[], []]);
  #root;
  #seats;
  #sides;

  /** @param {HTMLElement} root The element around templates/games/table/board.html. */
  constructor(root) {
    this.#root = root;
    this.layer = new Layer(find(root, ".layer"));
    this.places = findAll(root, ".hand.near .place");
    this.piles = findAll(root, ".pile");
    this.#sides = findAll(root, ".side");
    this.#seats = ["near", "far"].map((end) => ({
      plate: find(root, `.seat.${end}`),
      stock: find(root, `.seat.${end} .spot`),
      spots: findAll(root, `.hand.${end} .spot`),
    }));
  }

  /** The next position does not follow from the last, so nothing should fly between them. */
  forget() {
    this.#last = null;
  }

  /** @param {Position} position */
  render(position) {
    const last = this.#last;
    const dealt = position.phase !== "waiting";
    const newDeal =
      !last ||
      last.phase === "waiting" ||
      last.match !== position.match ||
      last.round !== position.round;
    const covered = position.phase === "paused" || !dealt;
    const tops = covered ? [null, null] : position.piles;
    const hands = [position.seat, 1 - position.seat].map((seat) => {
      const known = position.hands?.[seat] ?? (seat === position.seat ? position.hand : null);
      return covered || !known?.some(Boolean) ? null : known;
    });
    const dealing = newDeal && position.phase === "countdown";

    if (newDeal) {
      this.layer.arrange(new Map());
      this.#trails = [[], []];
    }
    if (position.phase === "playing" && last?.phase === "countdown") this.#finishAnimations();
    this.#renderScores(position);
    this.#renderBacks(position, hands, tops);
    this.#label(hands[0], tops);
    this.layer.arrange(
      new Map([
        ...this.#placePiles(position, newDeal ? null : last, tops, hands),
        ...this.#placeHands(hands, dealing, !newDeal && last.phase === "playing"),
      ]),
    );
    if (dealing) this.#dealBacks();
    if (!newDeal && reshuffled(last, position)) this.#sweepToSides();
    this.#root.dataset.phase = position.phase;
    this.#last = position;
  }

  /** @param {Position} position */
  #renderScores({ seat, round, rules, score, series, record }) {
    const rounds = Math.max(rules.rounds, round);
    // Translators: Which round this is. Very tight: a word of 3 letters at most, or a slash.
    const progress = fill(gettext("%(round)s of %(rounds)s"), { round, rounds });
    write(find(this.#root, "[data-round]"), progress);
    write(find(this.#root, "[data-score]"), scoreLine(score, seat));
    write(find(this.#root, "[data-series]"), scoreLine(series, seat));
    const overall = find(this.#root, "[data-record]");
    const isShown = hasEarlierWins(record, series);
    if (record && isShown) write(find(overall, "dd"), scoreLine(record, seat));
    show(overall, isShown);
    overall.parentElement?.classList.toggle("has-record", isShown);
  }

  /**
   * @param {Position} position
   * @param {(Places | null)[]} hands
   * @param {Places} tops
   */
  #renderBacks(position, hands, tops) {
    this.#seats.forEach(({ plate, stock, spots }, end) => {
      const seat = end === 0 ? position.seat : 1 - position.seat;
      const left = position.left[seat];
      const held = hands[end]?.filter(Boolean).length ?? Math.min(HAND_SIZE, left);
      renderLeft(plate, left);
      plate.classList.toggle("asked", position.phase === "playing" && position.asked[seat]);
      stack(stock, left - held);
      spots.forEach((spot, place) => stack(spot, !hands[end] && place < held ? 1 : 0));
    });
    this.#sides.forEach((side, pile) => {
      const count = position.sides[pile];
      stack(side, count);
      write(find(side, ".count"), count);
      const name = ngettext("Side pile of %(count)s", "Side pile of %(count)s", count);
      label(side, fill(name, { count }));
      stack(this.piles[pile], tops[pile] ? 0 : position.depths[pile]);
    });
  }

  /**
   * @param {Places | null} hand
   * @param {Places} tops
   */
  #label(hand, tops) {
    this.places.forEach((place, index) => {
      const card = hand?.[index];
      place.dataset.card = card ?? "";
      // Translators: Spoken for an empty place in the hand.
      label(place, card ? cardName(card) : gettext("No card to play"));
    });
    this.piles.forEach((pile, index) => {
      const card = tops[index];
      pile.dataset.card = card ?? "";
      label(pile, pileName(index, card));
    });
  }

  /**
   * @param {(Places | null)[]} hands
   * @param {boolean} dealing
   * @param {boolean} refilling
   * @returns {Iterable<[Card, Placing]>}
   */
  *#placeHands(hands, dealing, refilling) {
    for (const [end, { stock, spots }] of this.#seats.entries()) {
      for (const [place, card] of (hands[end] ?? []).entries()) {
        const from = dealing || refilling ? stock : undefined;
        const delay = dealing ? (place + 2) * DEAL_STEP_MS : undefined;
        if (card) yield [card, { spot: spots[place], level: HAND_LEVEL, from, delay }];
      }
    }
  }

  /**
   * @param {Position} position
   * @param {Position | null} last
   * @param {Places} tops
   * @param {(Places | null)[]} hands
   * @returns {Iterable<[Card, Placing]>}
   */
  *#placePiles(position, last, tops, hands) {
    const inHand = hands.flat();
    for (const [pile, top] of tops.entries()) {
      let trail = this.#trails[pile].filter(
        (card) => !inHand.includes(card) && card !== tops[1 - pile],
      );
      if (last && reshuffled(last, position)) trail = trail.slice(-1);
      if (top && trail.includes(top)) trail = trail.slice(0, trail.indexOf(top));
      this.#trails[pile] = trail = top ? [...trail, top].slice(-TRAIL) : [];

      let from;
      if (last?.phase === "playing") {
        // A card from a hand that is face up is on the table already. A spectator sees neither.
        const isNear = !hands[0] && position.left[position.seat] < last.left[position.seat];
        const { spots } = this.#seats[isNear ? 0 : 1];
        from = last.flips === position.flips ? spots[1 + 2 * pile] : this.#sides[pile];
      }
      for (const [height, card] of trail.entries()) {
        yield [
          card,
          { spot: this.piles[pile], level: PILE_LEVEL + height, tilt: tilt(card), from },
        ];
      }
    }
  }

  #dealBacks() {
    const { stock, spots } = this.#seats[1];
    spots.forEach((spot, place) =>
      this.layer.slide(find(spot, ".back"), stock, spot, (place + 2) * DEAL_STEP_MS),
    );
    this.#sides.forEach((side, pile) =>
      this.layer.slide(find(side, ".back"), this.piles[pile], side, 0),
    );
  }

  /** Card backs slide out from under the top cards, which stay readable throughout. */
  #sweepToSides() {
    this.#sides.forEach((side, pile) => {
      for (let index = 0; index < 4; index++) {
        const back = document.createElement("span");
        back.className = "card back sweeping";
        side.prepend(back);
        const slide = this.layer.slide(
          back,
          this.piles[index % 2 ? 1 - pile : pile],
          side,
          index * DEAL_STEP_MS,
        );
        if (slide) slide.onfinish = () => back.remove();
        else back.remove();
      }
    });
  }

  /** A short countdown can end in the middle of the deal. */
  #finishAnimations() {
    for (const card of findAll(this.#root, ".layer .card, .spot .card")) {
      for (const animation of card.getAnimations()) animation.finish();
    }
  }
}

/**
 * @param {Position} last
 * @param {Position} next
 */
export function reshuffled(last, next) {
  return next.flips > last.flips && last.sides.includes(0);
}

/**
 * @param {number} pile
 * @param {Card | null} top
 */
function pileName(pile, top) {
  if (!top) return pile ? gettext("Right pile: face down") : gettext("Left pile: face down");
  const name = pile ? gettext("Right pile: %(card)s") : gettext("Left pile: %(card)s");
  return fill(name, { card: cardName(top) });
}

/**
 * The number is larger than its words, which may come on either side of it.
 * @param {HTMLElement} plate
 * @param {number} count
 */
function renderLeft(plate, count) {
  // Translators: Cards still to play. Keep the number in every form; 7 letters at most.
  const [before, after = ""] = ngettext("%(count)s left", "%(count)s left", count).split(
    "%(count)s",
  );
  findAll(plate, ".left > *").forEach((part, index) => write(part, [before, count, after][index]));
}

/**
 * @param {HTMLElement} spot
 * @param {number} count How many cards lie face down there.
 */
function stack(spot, count) {
  spot.dataset.backs = String(count);
  spot.style.setProperty("--backs", String(count));
}

/**
 * A card always lands at its own slight angle, so a pile looks thrown and never twitches.
 * @param {Card} card
 */
function tilt(card) {
  return ((card.charCodeAt(0) * 5 + card.charCodeAt(1) * 3) % 13) - 6;
}
