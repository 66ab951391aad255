// The sheet after a round and after a match.

/** @import {Command, Round, State} from "../lib/types.js" */
/** @import {Voice} from "./voice.js" */
import { confetti } from "./confetti.js";
import { focusOnGame } from "./dialogs.js";
import { find, findAll, write } from "../lib/dom.js";
import { secondsUntil } from "./gauges.js";
import { Reactions } from "./reactions.js";
import { claimOnTheMatch, whyClosed } from "./status.js";

export class Results {
  /** Which result the sheet is showing. */
  #showing = "";
  #barred = false;
  #sheet;
  #opponent;
  #voice;
  #reactions;

  /**
   * @param {HTMLElement} sheet
   * @param {string} opponent
   * @param {Voice} voice
   * @param {(command: Command) => void} send
   */
  constructor(sheet, opponent, voice, send) {
    this.#sheet = sheet;
    this.#opponent = opponent;
    this.#voice = voice;
    this.#reactions = new Reactions(sheet, opponent, send);
  }

  /**
   * @param {State | null} view
   * @param {number} clock
   */
  draw(view, clock) {
    const due = view && (view.result || (view.phase === "between" && view.rounds.length > 0));
    const hadFocus = this.#sheet.contains(document.activeElement);
    const appears = due && this.#sheet.hidden;
    this.#sheet.hidden = !due;
    if (!due) {
      if (hadFocus) focusOnGame();
      // A result that a reconnection has only hidden is not news when it shows again.
      if (view) this.#showing = "";
      return;
    }
    const showing = `${view.match}/${view.round}/${Boolean(view.result)}`;
    const isNews = showing !== this.#showing;
    if (isNews) this.#open(view);
    this.#showing = showing;
    this.#reactions.draw(view, clock);
    if (view.result) this.#drawRematch(view);
    else this.#drawNextDeal(view, clock);
    if ((isNews || appears) && !document.querySelector("dialog[open]")) focusOnGame();
  }

  barRematch(barred = true) {
    this.#barred = barred;
  }

  /** @param {string} name */
  #part(name) {
    return find(this.#sheet, `[data-part=${name}]`);
  }

  /** @param {State} view */
  #open(view) {
    const kind = view.result ? "match" : "round";
    const round = view.rounds[view.rounds.length - 1];
    const winner = view.result ? view.result.winner : round.winner;
    this.#sheet.dataset.kind = kind;
    this.#sheet.dataset.won = String(winner === view.seat);
    for (const part of findAll(this.#sheet, "[data-after]"))
      part.hidden = part.dataset.after !== kind;

    let title =
      winner === view.seat ? `You win the ${kind}!` : `${this.#opponent} wins the ${kind}`;
    if (winner === null) title = view.result?.how === "played" ? "It’s a draw" : "Match abandoned";
    const detail = view.result ? this.#fillMatch(view) : this.#fillRound(view, round);
    write(this.#part("title"), title);
    write(this.#part("detail"), detail);
    this.#voice.announce(`${title} ${detail}`);
    if (view.result && winner === view.seat) confetti(this.#sheet);
  }

  /**
   * @param {State} view
   * @param {Round} round
   */
  #fillRound({ seat, score }, round) {
    const loser = 1 - round.winner;
    write(this.#part("left"), round.left[loser]);
    write(this.#part("left-label"), loser === seat ? "left for you" : "left for them");
    write(this.#part("time"), duration(round.ms));
    write(this.#part("closest"), margin(round.closest_ms));
    const [mine, theirs] = [score[seat], score[1 - seat]];
    const standing = mine === theirs ? "All square at" : mine > theirs ? "You lead" : "You trail";
    return `${round.how === "claim" ? "Claimed on time. " : ""}${standing} ${mine}–${theirs}`;
  }

  /** @param {State} view */
  #fillMatch(view) {
    const { seat, score, series, rounds, result } = view;
    this.#part("rounds").replaceChildren(
      ...rounds.map((round, index) => {
        const row = document.createElement("tr");
        const mine = round.winner === seat;
        row.classList.toggle("won", mine);
        const left = round.how === "claim" ? "claim" : round.left[1 - round.winner];
        const cells = [
          index + 1,
          mine ? "You" : this.#opponent,
          left,
          duration(round.ms),
          margin(round.closest_ms),
        ];
        for (const cell of cells) write(row.insertCell(), cell);
        return row;
      }),
    );
    find(this.#sheet, "table").hidden = rounds.length === 0;
    const loser = result?.winner === seat ? this.#opponent : "You";
    /** @type {Record<string, string | undefined>} */
    const causes = {
      resigned: `${loser} resigned.\n`,
      claimed: `${loser} stayed away.\n`,
      forfeited: `${loser} forfeited.\n`,
      abandoned: view.closed_by ? `${whyClosed(view)}\n` : "",
    };
    const cause = causes[result?.how ?? ""] ?? "";
    return `${cause}Rounds ${score[seat]}–${score[1 - seat]} · Series ${series[seat]}–${series[1 - seat]}`;
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #drawNextDeal(view, clock) {
    const { seat, until, holding, ready_next, away_left } = view;
    const name = this.#opponent;
    const { timer, claimable } = claimOnTheMatch(view, clock, name);
    let news = "";
    if (holding[seat]) news = "You asked for a moment";
    else if (holding[1 - seat]) news = `${name} needs a moment`;
    else if (ready_next[1 - seat]) news = `${name} is ready`;
    const next = until === null ? timer : `Next deal in ${Math.max(1, secondsUntil(until, clock))}`;
    write(this.#part("news"), news);
    write(this.#part("next"), next);

    this.#part("claim").hidden = !claimable;
    this.#part("hold").hidden = claimable;
    this.#part("hold").toggleAttribute("disabled", away_left[seat] === 0 && !holding[seat]);
    this.#part("hold").setAttribute("aria-pressed", String(holding[seat]));
    this.#part("ready").setAttribute("aria-pressed", String(ready_next[seat]));
    this.#part("ready").classList.toggle("wanted", ready_next[1 - seat] && !ready_next[seat]);
  }

  /** @param {State} view */
  #drawRematch({ phase, seat, rematch, here, closed_by, result }) {
    // An abandoned match has said why already.
    const tellsWhy = closed_by === "staff" && result?.how !== "abandoned";
    const name = this.#opponent;
    // No offer crosses a block, so this one shows that the block has been lifted.
    if (rematch[1 - seat]) this.#barred = false;
    let offer = "";
    if (phase === "closed")
      offer = tellsWhy ? "An admin closed this table" : "This table has closed";
    else if (this.#barred) offer = "No rematch this time";
    else if (!here[1 - seat]) offer = `${name} has left the table`;
    else if (rematch[1 - seat]) offer = `${name} wants a rematch!`;
    else if (rematch[seat]) offer = `Waiting for ${name}…`;
    write(this.#part("offer"), offer);
    const button = this.#part("rematch");
    button.toggleAttribute("disabled", phase === "closed" || this.#barred);
    button.setAttribute("aria-pressed", String(rematch[seat]));
    button.classList.toggle("wanted", rematch[1 - seat] && !rematch[seat]);
  }
}

/** @param {number} ms */
function duration(ms) {
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {number | null} ms */
function margin(ms) {
  return ms === null ? "–" : `${ms} ms`;
}
