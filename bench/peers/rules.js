// Speed for the peers: docs/playing/rules.md without pauses, claims or table options.
// Changes are in place.

/** @typedef {(cards: string[]) => string[]} Shuffle */
/** @typedef {(string | null)[]} Hand */
/** @typedef {ReturnType<typeof newGame>} Game */

const RANKS = "A23456789TJQK";
const DECK = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
export const BOTH = [0, 1];

/** @param {string} card @param {string} top */
export function fits(card, top) {
  const gap = Math.abs(RANKS.indexOf(card[0]) - RANKS.indexOf(top[0]));
  return gap === 1 || gap === RANKS.length - 1;
}

/** @param {Shuffle} shuffle */
export function newGame(shuffle) {
  return { moves: 0, rounds: 0, matches: 0, score: [0, 0], ...deal(shuffle) };
}

/**
 * Whether the play was legal. A winning card deals the next round.
 * @param {Game} game @param {number} seat
 * @param {{card: string, pile: number, on: string}} move @param {Shuffle} shuffle
 */
export function play(game, seat, { card, pile, on }, shuffle) {
  const hand = game.hands[seat];
  const place = card ? hand.indexOf(card) : -1;
  if (place < 0 || !BOTH.includes(pile) || game.piles[pile].at(-1) !== on || !fits(card, on)) {
    return false;
  }
  hand[place] = game.draws[seat].pop() ?? null;
  game.piles[pile].push(card);
  game.asked[seat] = false;
  game.moves++;
  if (!hand.some(Boolean)) endRound(game, seat, shuffle);
  return true;
}

/**
 * Whether the request counted. The second one flips.
 * @param {Game} game @param {number} seat @param {{flips: number}} move @param {Shuffle} shuffle
 */
export function ask(game, seat, { flips }, shuffle) {
  if (flips !== game.flips || game.asked[seat]) return false;
  game.asked[seat] = true;
  game.moves++;
  if (game.asked[1 - seat]) flip(game, shuffle);
  return true;
}

/** What both seats may see. @param {Game} game */
export function openView(game) {
  const { moves, rounds, matches, score, flips, asked } = game;
  return {
    ...{ moves, rounds, matches, score, flips, asked },
    piles: game.piles.map((pile) => pile[pile.length - 1]),
    sides: game.sides.map((side) => side.length),
    left: BOTH.map((seat) => held(game.hands[seat]).length + game.draws[seat].length),
  };
}

/** @param {Shuffle} shuffle */
function deal(shuffle) {
  const deck = shuffle([...DECK]);
  const two = (/** @type {number} */ size) => BOTH.map(() => deck.splice(0, size));
  const hands = /** @type {Hand[]} */ (two(5));
  return { hands, draws: two(15), piles: two(1), sides: two(5), asked: [false, false], flips: 0 };
}

/** @param {Game} game @param {number} winner @param {Shuffle} shuffle */
function endRound(game, winner, shuffle) {
  game.rounds++;
  if (++game.score[winner] === 4 || game.score[0] + game.score[1] === 6) {
    game.matches++;
    game.score = [0, 0];
  }
  Object.assign(game, deal(shuffle));
}

/** @param {Game} game @param {Shuffle} shuffle */
function flip(game, shuffle) {
  const middle = [...game.piles.flat(), ...game.sides.flat()];
  while (!held(game.hands.flat()).some((card) => middle.some((top) => fits(card, top)))) {
    for (const seat of BOTH) {
      const cards = shuffle([...held(game.hands[seat]), ...game.draws[seat]]);
      game.hands[seat] = game.hands[seat].map((card) => card && (cards.pop() ?? null));
      game.draws[seat] = cards;
    }
  }
  if (game.sides.some((side) => !side.length)) {
    const buried = game.piles.flatMap((pile) => pile.splice(0, pile.length - 1));
    const cards = shuffle([...buried, ...game.sides.flat()]);
    game.sides = [cards.splice(0, Math.ceil(cards.length / 2)), cards];
  }
  for (const pile of BOTH) game.piles[pile].push(...game.sides[pile].splice(-1));
  game.asked = [false, false];
  game.flips++;
}

/** @param {Hand} hand */
function held(hand) {
  return hand.filter((card) => card !== null);
}
