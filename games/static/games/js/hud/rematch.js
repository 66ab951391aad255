// After a match: asking for another, on the same terms or on others.

/** @import {State, Terms} from "../lib/types.js" */
/** @import {Requests} from "../play/requests.js" */
import { find, findAll, write } from "../lib/dom.js";
import { botName } from "./opponent.js";
import { describe, TermsFields } from "../lib/terms.js";
import { fill } from "../lib/words.js";

export class Rematch {
  /** @type {State | null} */
  #view = null;
  #isBlocked = false;
  /** The opponent's proposal as it is on screen, which is what Agree sends back. */
  #shown = /** @type {Terms | null} */ (null);
  /** What each seat had asked for at the last render. */
  #asked = ["", ""];
  /** Whether this player's request is the later one, and so waits for an answer. */
  #askedLast = false;
  #sheet;
  #opponent;
  #requests;

  /**
   * @param {HTMLElement} sheet
   * @param {number} seat
   * @param {() => string} opponent
   * @param {Requests} requests
   */
  constructor(sheet, seat, opponent, requests) {
    this.#sheet = sheet;
    this.#opponent = opponent;
    this.#requests = requests;
    const dialog = find(document, "dialog#terms");
    const fields = new TermsFields(dialog, seat, opponent);
    find(dialog, "[data-proposes]").addEventListener("click", () => this.#propose(fields.terms));
    find(sheet, "[data-opens=terms]").addEventListener("click", () => {
      const view = this.#view;
      if (view) fields.terms = this.#shown ?? view.proposals[seat] ?? view.terms;
    });
    sheet.addEventListener("click", (event) => this.#clicked(event));
  }

  /** @param {boolean} isBlocked Whether either player has blocked the other. */
  setBlocked(isBlocked) {
    this.#isBlocked = isBlocked;
    if (isBlocked) this.#requests.drop("rematch");
  }

  /**
   * @param {State | null} view
   * @param {number} clock
   */
  render(view, clock) {
    this.#view = view;
    // A block stops offers, so a new one shows that it has been lifted. An older one proves
    // nothing: it stays in the state until the server hears of the block.
    if (view?.rematch[1 - view.seat] && !this.#asked[1 - view.seat]) this.#isBlocked = false;
    if (view) this.#noteWhoAskedLast(view);
    if (!view?.result) {
      this.#part("settle").hidden = true;
      return;
    }
    const { phase, seat, rematch, proposals } = view;
    const isOpen = phase === "over" && !this.#isBlocked;
    // Had both asked for the same terms, the match would have started.
    const toAnswer = isOpen && rematch[1 - seat] && !this.#askedLast;
    const differ = toAnswer && Boolean(proposals[0] ?? proposals[1]);
    const theirs = differ ? (proposals[1 - seat] ?? view.terms) : null;
    this.#renderProposal(view, theirs);
    write(this.#part("offer"), fill(this.#news(view, clock), { name: this.#opponent() }));

    const button = this.#part("rematch");
    button.hidden = differ;
    button.toggleAttribute("disabled", !isOpen);
    button.setAttribute("aria-pressed", String(rematch[seat]));
    button.classList.toggle("wanted", rematch[1 - seat] && !rematch[seat]);
    this.#part("settle").hidden = !(isOpen && isDraw(view)) || Boolean(theirs ?? proposals[seat]);
    for (const each of findAll(this.#sheet, "[data-opens=terms], [data-proposes-terms]")) {
      each.toggleAttribute("disabled", !isOpen);
    }
  }

  /** @param {State} view */
  #noteWhoAskedLast({ seat, rematch, proposals }) {
    const asked = rematch.map((asks, owner) => (asks ? JSON.stringify(proposals[owner]) : ""));
    if (!asked[seat] || asked[1 - seat] !== this.#asked[1 - seat]) this.#askedLast = false;
    else if (asked[seat] !== this.#asked[seat]) this.#askedLast = true;
    this.#asked = asked;
  }

  /**
   * @param {State} view
   * @param {Terms | null} theirs
   */
  #renderProposal({ phase, seat, proposals, rematch }, theirs) {
    if (JSON.stringify(theirs) !== JSON.stringify(this.#shown)) {
      // input/guard.js disables a new button until there has been time to read the terms.
      const agree = this.#part("agree");
      agree.replaceWith(agree.cloneNode(true));
      this.#shown = theirs;
    }
    const terms = phase === "over" ? (theirs ?? proposals[seat]) : null;
    const words = terms && describe(terms, seat, terms.level ? "" : this.#opponent());
    write(
      this.#part("terms"),
      [terms?.level && botName(terms.level), words].filter(Boolean).join(" · "),
    );
    this.#part("proposal").hidden = !terms;
    this.#sheet.toggleAttribute("data-has-proposal", Boolean(terms));
    this.#part("agree").hidden = !theirs;
    const askedPlainly = rematch[seat] && !proposals[seat];
    this.#part("as-before").hidden = Boolean(theirs) && (!proposals[1 - seat] || askedPlainly);
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #news(view, clock) {
    const { phase, seat, rematch, proposals, here, closed_by, result, signing_up } = view;
    // An abandoned match has said why already.
    const tellsWhy = closed_by === "staff" && result?.how !== "abandoned";
    if (phase === "closed")
      return tellsWhy ? gettext("An admin closed this table") : gettext("This table has closed");
    if (this.#isBlocked) return gettext("No rematch this time");
    if (!here[1 - seat]) {
      // Translators: One line, with a name: about 20 letters besides. They are making an account.
      if (clock < (signing_up[1 - seat] ?? 0)) return gettext("%(name)s is signing up…");
      return gettext("%(name)s has left the table");
    }
    if (this.#askedLast) return gettext("Waiting for %(name)s…");
    const settles = isDraw(view) && proposals[1 - seat]?.rounds === 1;
    // Translators: One line, with a name: about 20 letters besides. With one more round, after a draw.
    if (settles) return gettext("%(name)s wants to settle it:");
    // Translators: One line, with a name: about 20 letters besides. Other rules for a rematch follow.
    if (proposals[1 - seat]) return gettext("%(name)s suggests this:");
    // Translators: One line, with a name: about 20 letters besides. The last match’s rules follow.
    if (rematch[1 - seat] && proposals[seat]) return gettext("%(name)s wants it as before:");
    // Translators: One line, with a name: about 20 letters besides.
    if (rematch[1 - seat]) return gettext("%(name)s wants a rematch!");
    return rematch[seat] ? gettext("Waiting for %(name)s…") : "";
  }

  /** @param {MouseEvent} event */
  #clicked(event) {
    const [view, button] = [
      this.#view,
      event.target instanceof Element && event.target.closest("button"),
    ];
    if (view?.phase !== "over" || !button) return;
    const { part, proposesTerms, proposesLevel } = button.dataset;
    if (part === "agree" && this.#shown) this.#propose(this.#shown);
    else if (part === "rematch") this.#askAgain(view);
    else if (part === "settle") this.#propose({ ...view.terms, rounds: 1 });
    else if (proposesTerms) this.#propose({ ...view.terms, ...JSON.parse(proposesTerms) });
    else if (proposesLevel) this.#propose({ ...view.terms, level: proposesLevel });
    else return;
    event.preventDefault();
  }

  /**
   * Repeats this player's own proposal, even an unconfirmed one. Only As before withdraws it.
   * @param {State} view
   */
  #askAgain({ seat, proposals }) {
    this.#requests.repeat("rematch", { terms: proposals[seat] ?? undefined });
  }

  /** @param {Terms} terms */
  #propose(terms) {
    this.#requests.make("rematch", { terms });
  }

  /** @param {string} name */
  #part(name) {
    return find(this.#sheet, `[data-part=${name}]`);
  }
}

/** @param {State} view */
function isDraw({ result }) {
  return result?.how === "played" && result.winner === null;
}
