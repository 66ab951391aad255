// A match's terms in words, as games/wording.py has them, and in the fields of
// templates/games/terms_fields.html.

/** @import {Terms} from "./types.js" */
import { find, write } from "./dom.js";
import { fill } from "./words.js";

const SWITCHES = /** @type {const} */ (["same_rank", "jokers", "all_six", "decider"]);
const USUAL_ROUNDS = 6;
/** @type {Record<number, string>} */
const LENGTHS = { 1: gettext("One round"), 3: gettext("Best of three"), 6: gettext("Best of six") };
const SWITCH_NAMES = {
  // Translators: A house rule: a card may also go on the same rank, as a 7 on a 7.
  same_rank: pgettext("house rule", "Doubles"),
  jokers: pgettext("house rule", "Jokers"),
  all_six: gettext("All six rounds"),
  // Translators: A seventh round is played if each player has won three.
  decider: gettext("A decider at 3–3"),
};

/**
 * @param {Terms} terms
 * @param {number} seat The reader's.
 * @param {string} [opponent]
 */
export function describe(terms, seat, opponent = "") {
  const cards = seat ? -terms.handicap : terms.handicap;
  return [
    LENGTHS[terms.rounds],
    ...SWITCHES.filter((name) => terms[name]).map((name) => SWITCH_NAMES[name]),
    ...(cards ? [headStart(cards, opponent)] : []),
  ].join(" · ");
}

/**
 * @param {Terms} terms
 * @param {string[]} names In seat order.
 */
export function describeForSpectator(terms, names) {
  // Described from the seat with more cards, so that the head start has its owner's name.
  const seat = terms.handicap < 0 ? 1 : 0;
  return describe(terms, seat, names[1 - seat]);
}

/** @param {Terms} terms */
export function areUsual(terms) {
  return terms.rounds === USUAL_ROUNDS && !terms.handicap && !SWITCHES.some((name) => terms[name]);
}

export class TermsFields {
  #root;
  #seat;
  #opponent;

  /**
   * @param {HTMLElement} root Around the fields, and any that choose a bot's level.
   * @param {number} seat The reader's.
   * @param {() => string} opponent
   */
  constructor(root, seat = 0, opponent = () => "") {
    this.#root = root;
    this.#seat = seat;
    this.#opponent = opponent;
    root.addEventListener("input", () => this.render());
    root.addEventListener("change", () => this.render());
  }

  /** @returns {Terms} */
  get terms() {
    const rounds = Number(this.#chosen("rounds"));
    const cards = this.#cardsTaken;
    const isOn = (/** @type {string} */ name) => this.#chosen(name) !== null;
    return {
      rounds,
      same_rank: isOn("same_rank"),
      jokers: isOn("jokers"),
      all_six: isOn("all_six") && rounds === USUAL_ROUNDS,
      decider: isOn("decider") && rounds === USUAL_ROUNDS,
      handicap: this.#seat ? -cards : cards,
      level: this.#chosen("level"),
    };
  }

  /** @param {Terms} terms */
  set terms(terms) {
    const cards = this.#seat ? -terms.handicap : terms.handicap;
    /** @type {Record<string, unknown>} */
    const values = { ...terms, head_start: ["me", "nobody", "them"][Math.sign(cards) + 1] };
    for (const input of this.#root.querySelectorAll("input")) {
      const value = values[input.name];
      if (input.type === "radio") input.checked = input.value === String(value);
      else if (input.type === "checkbox") input.checked = Boolean(value);
    }
    if (cards) this.#slider.value = String(Math.abs(cards));
    this.render();
  }

  /** Hides what does not apply, and says how big the head start is. */
  render() {
    const cards = this.#cardsTaken;
    find(this.#root, "[data-with-six-rounds]").hidden = this.terms.rounds !== USUAL_ROUNDS;
    find(this.#root, "[data-with-head-start]").hidden = !cards;
    if (cards)
      write(find(this.#root, "[data-head-start-size]"), headStart(cards, this.#opponent()));
  }

  /** How many more cards the reader would take. */
  get #cardsTaken() {
    const who = this.#chosen("head_start");
    return who === "nobody" ? 0 : Number(this.#slider.value) * (who === "me" ? -1 : 1);
  }

  get #slider() {
    return /** @type {HTMLInputElement} */ (find(this.#root, "[name=head_start_cards]"));
  }

  /** @param {string} name */
  #chosen(name) {
    const input = this.#root.querySelector(`[name=${name}]:checked`);
    return input instanceof HTMLInputElement ? input.value : null;
  }
}

/**
 * @param {number} cards How many more the reader takes.
 * @param {string} name
 */
function headStart(cards, name) {
  const count = Math.abs(cards);
  const mine = ngettext(
    "Head start for you: %(count)s card",
    "Head start for you: %(count)s cards",
    count,
  );
  const named = ngettext(
    "Head start for %(name)s: %(count)s card",
    "Head start for %(name)s: %(count)s cards",
    count,
  );
  // Translators: "Them" is your one opponent.
  const theirs = ngettext(
    "Head start for them: %(count)s card",
    "Head start for them: %(count)s cards",
    count,
  );
  return fill(cards < 0 ? mine : name ? named : theirs, { name, count });
}
