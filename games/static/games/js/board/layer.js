// The face-up cards. CSS lays out empty spots; each card is one node above them, moved from spot to
// spot by its transform, so it keeps its identity, and any drag, through every update.

/** @import {Card, Point} from "../lib/types.js" */
import { cardFace } from "./cards.js";
import { animate } from "../lib/dom.js";

const FLIGHT_MS = 170;
// Starting a frame into the flight means that the very next frame shows the card moving.
const HEAD_START_MS = -16;
const HELD_LEVEL = 40;

/**
 * Where a card belongs. A card that is new on the table flies in `from` somewhere, after `delay`.
 * @typedef {{spot: HTMLElement, level: number, tilt?: number, from?: HTMLElement, delay?: number}} Placing
 * @typedef {{node: HTMLElement, placing: Placing, held: Point | null, flight: Animation | null}} Piece
 */

export class Layer {
  /** @type {Map<Card, Piece>} */
  #pieces = new Map();
  /** @type {Map<HTMLElement, Point & {scale: number}>} */
  #measured = new Map();
  #element;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
    new ResizeObserver(() => {
      this.#measured.clear();
      for (const piece of this.#pieces.values()) this.#settle(piece);
    }).observe(element);
  }

  /**
   * Makes these the only cards on the table.
   * @param {Map<Card, Placing>} placings
   */
  arrange(placings) {
    for (const [card, { node }] of this.#pieces) {
      if (placings.has(card)) continue;
      node.remove();
      this.#pieces.delete(card);
    }
    for (const [card, placing] of placings) {
      const piece = this.#pieces.get(card);
      if (piece) this.#move(piece, placing);
      else this.#add(card, placing);
    }
  }

  /**
   * Lifts a card and keeps it this far from its spot.
   * @param {Card} card
   * @param {Point} offset
   */
  hold(card, offset) {
    const piece = this.#pieces.get(card);
    if (!piece) return;
    piece.flight?.cancel();
    piece.held = offset;
    this.#settle(piece);
  }

  /** @param {Card} card */
  release(card) {
    const piece = this.#pieces.get(card);
    if (!piece?.held) return;
    piece.held = null;
    this.#fly(piece, piece.node.style.transform);
  }

  /**
   * Moves a card through these offsets from its spot, and back.
   * @param {Card} card
   * @param {Point[]} offsets
   * @param {KeyframeAnimationOptions} timing
   */
  shake(card, offsets, timing) {
    const node = this.node(card);
    if (!node) return;
    const home = { x: 0, y: 0 };
    const transform = [home, ...offsets, home].map(
      ({ x, y }) => `translate(${x}px, ${y}px) ${node.style.transform}`,
    );
    animate(node, { transform }, timing);
  }

  /** @param {Card} card */
  node(card) {
    return this.#pieces.get(card)?.node;
  }

  /**
   * Slides something that is already laid out in from another spot.
   * @param {HTMLElement} element
   * @param {HTMLElement} from
   * @param {HTMLElement} to
   * @param {number} delay
   */
  slide(element, from, to, delay) {
    const [start, end] = [this.#measure(from), this.#measure(to)];
    const transform = [`translate(${start.x - end.x}px, ${start.y - end.y}px)`, "none"];
    return animate(element, { transform }, { duration: 280, delay, fill: "backwards" });
  }

  /**
   * @param {Card} card
   * @param {Placing} placing
   */
  #add(card, placing) {
    /** @type {Piece} */
    const piece = { node: cardFace(card), placing, held: null, flight: null };
    this.#pieces.set(card, piece);
    this.#element.append(piece.node);
    if (placing.from) this.#fly(piece, this.#transform(placing.from), placing.delay);
    else this.#settle(piece);
  }

  /**
   * @param {Piece} piece
   * @param {Placing} placing
   */
  #move(piece, placing) {
    const moved = piece.placing.spot !== placing.spot;
    piece.placing = placing;
    if (!moved) return this.#settle(piece);
    piece.held = null;
    // Only a card in mid-air is worth working out the page's styles for.
    const isFlying = piece.flight?.playState === "running";
    this.#fly(piece, (isFlying ? getComputedStyle(piece.node) : piece.node.style).transform);
  }

  /**
   * @param {Piece} piece
   * @param {string} from
   * @param {number} [delay]
   */
  #fly(piece, from, delay = HEAD_START_MS) {
    piece.flight?.cancel();
    this.#settle(piece);
    // A card that waits its turn in a deal stays out of sight until it moves.
    // Any other flight is of the transform alone, which a browser plays off the main thread.
    const start = { transform: from, offset: 0, ...(delay > 0 && { visibility: "hidden" }) };
    const duration = delay > 0 ? 2 * FLIGHT_MS : FLIGHT_MS;
    piece.flight = animate(piece.node, [start], { duration, delay, fill: "backwards" });
  }

  /** @param {Piece} piece */
  #settle({ node, placing, held }) {
    node.style.transform = this.#transform(placing.spot, placing.tilt, held);
    node.style.zIndex = String(held ? HELD_LEVEL : placing.level);
    node.classList.toggle("held", held !== null);
  }

  /**
   * @param {HTMLElement} spot
   * @param {number} [tilt]
   * @param {Point | null} [held]
   */
  #transform(spot, tilt = 0, held = null) {
    const { x, y, scale } = this.#measure(spot);
    const [left, top] = held ? [x + held.x, y + held.y - 14] : [x, y];
    return `translate(${left}px, ${top}px) rotate(${tilt}deg) scale(${scale * (held ? 1.12 : 1)})`;
  }

  /** @param {HTMLElement} spot */
  #measure(spot) {
    let place = this.#measured.get(spot);
    if (!place) {
      const [box, frame] = [spot.getBoundingClientRect(), this.#element.getBoundingClientRect()];
      place = {
        x: box.x + box.width / 2 - frame.x,
        y: box.y + box.height / 2 - frame.y,
        // A card is 1em wide.
        scale: box.width / parseFloat(getComputedStyle(this.#element).fontSize),
      };
      this.#measured.set(spot, place);
    }
    return place;
  }
}
