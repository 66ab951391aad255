// The sheet after a round and after a match.

/** @import {Command, Round, State} from "../lib/types.js" */
/** @import {Announcer} from "./announcer.js" */
import { confetti } from "./confetti.js";
import { focusOnGame } from "../input/focus.js";
import { find, findAll, show, write } from "../lib/dom.js";
import { Reactions } from "./reactions.js";
import { whyClosed } from "./close-reasons.js";
import { claimOnTheMatch } from "./deadlines.js";
import {
  fill,
  fillUnbroken,
  minutesAndSeconds,
  raceMargin,
  scoreLine,
  secondsUntil,
} from "../lib/words.js";

export class Results {
  /** Which result the sheet is showing. */
  #showing = "";
  #sheet;
  #opponent;
  #announcer;
  #reactions;

  /**
   * @param {HTMLElement} sheet
   * @param {() => string} opponent
   * @param {Announcer} announcer
   * @param {(command: Command) => void} send
   */
  constructor(sheet, opponent, announcer, send) {
    this.#sheet = sheet;
    this.#opponent = opponent;
    this.#announcer = announcer;
    this.#reactions = new Reactions(sheet, opponent, send);
  }

  /**
   * @param {State | null} view
   * @param {number} clock
   */
  render(view, clock) {
    const due = view && (view.result || (view.phase === "between" && view.rounds.length > 0));
    const appears = due && this.#sheet.hidden;
    show(this.#sheet, due);
    if (!due) {
      // A result that was hidden only by a reconnection is not announced again.
      if (view) this.#showing = "";
      return;
    }
    const showing = `${view.match}/${view.round}/${Boolean(view.result)}`;
    const isNew = showing !== this.#showing;
    if (isNew) this.#open(view);
    this.#showing = showing;
    // The record can change while the sheet is up.
    write(this.#part("meaning"), meaning(view));
    this.#reactions.render(view, clock);
    if (!view.result) this.#renderNextDeal(view, clock);
    if ((isNew || appears) && !document.querySelector("dialog[open]")) focusOnGame();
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

    const title = fill(headline(view, winner), { name: this.#opponent() });
    const detail = view.result ? this.#fillMatch(view) : this.#fillRound(view, round);
    write(this.#part("title"), title);
    write(this.#part("detail"), detail);
    const said = [meaning(view), detail].filter(Boolean).join(". ");
    // A heading has no full stop, and a screen reader would not pause.
    this.#announcer.announce(`${title}${/\p{P}$/u.test(title) ? "" : "."} ${said}`);
    if (view.result && winner === view.seat) confetti(this.#sheet);
  }

  /**
   * @param {State} view
   * @param {Round} round
   */
  #fillRound({ seat, score }, round) {
    const loser = 1 - round.winner;
    const count = round.left[loser];
    // Translators: Labels the loser’s number of cards. Two lines of 10 letters at most.
    const mine = ngettext("left for you", "left for you", count);
    // Translators: The same, when the other player lost.
    const theirs = ngettext("left for them", "left for them", count);
    write(this.#part("left"), count);
    write(this.#part("left-label"), loser === seat ? mine : theirs);
    write(this.#part("time"), duration(round.ms));
    write(this.#part("closest"), margin(round.closest_ms));
    const line = fill(standing(score[seat] - score[1 - seat]), { score: scoreLine(score, seat) });
    // Translators: The round was won because the other player ran out of time.
    return round.how === "claim" ? [gettext("Claimed on time."), line].join(" ") : line;
  }

  /** @param {State} view */
  #fillMatch(view) {
    const { seat, score, series, rounds } = view;
    this.#part("rounds").replaceChildren(
      ...rounds.map((round, index) => {
        const row = document.createElement("tr");
        const mine = round.winner === seat;
        row.classList.toggle("won", mine);
        // Translators: In a narrow column. 8 letters at most.
        const claimed = pgettext("how a round was won", "claim");
        const left = round.how === "claim" ? claimed : round.left[1 - round.winner];
        const cells = [
          index + 1,
          mine ? pgettext("in place of the reader’s name", "You") : this.#opponent(),
          left,
          duration(round.ms),
          margin(round.closest_ms),
        ];
        for (const cell of cells) write(row.insertCell(), cell);
        return row;
      }),
    );
    this.#part("by-round").hidden = rounds.length === 0;
    this.#part("by-round").removeAttribute("open");
    const cause = fill(whyEnded(view), { name: this.#opponent() });
    const scores = { rounds: scoreLine(score, seat), series: scoreLine(series, seat) };
    return [cause, fill(tally(view), scores)].filter(Boolean).join("\n");
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #renderNextDeal(view, clock) {
    const { seat, until, holding, ready_next, away_left } = view;
    const name = this.#opponent();
    const { timer, claimable } = claimOnTheMatch(view, clock, name);
    let news = "";
    if (holding[seat]) news = gettext("You asked for a moment");
    else if (holding[1 - seat]) news = gettext("%(name)s needs a moment");
    else if (ready_next[1 - seat]) news = gettext("%(name)s is ready");
    const seconds = Math.max(1, secondsUntil(until ?? 0, clock));
    const next = until === null ? timer : fill(gettext("Next deal in %(seconds)s"), { seconds });
    write(this.#part("news"), fill(news, { name }));
    write(this.#part("next"), next);

    this.#part("claim").hidden = !claimable;
    this.#part("hold").hidden = claimable || view.one_match;
    this.#part("hold").toggleAttribute("disabled", away_left[seat] === 0 && !holding[seat]);
    this.#part("hold").setAttribute("aria-pressed", String(holding[seat]));
    this.#part("ready").setAttribute("aria-pressed", String(ready_next[seat]));
    this.#part("ready").classList.toggle("wanted", ready_next[1 - seat] && !ready_next[seat]);
  }
}

/**
 * @param {State} view
 * @param {number | null} winner
 */
function headline({ seat, result }, winner) {
  if (winner === null)
    return result?.how === "played" ? gettext("It’s a draw") : gettext("Match abandoned");
  if (winner === seat)
    return result ? gettext("You win the match!") : gettext("You win the round!");
  return result ? gettext("%(name)s wins the match") : gettext("%(name)s wins the round");
}

/** @param {number} lead */
function standing(lead) {
  if (!lead) return gettext("All square at %(score)s");
  return lead > 0 ? gettext("You lead %(score)s") : gettext("You trail %(score)s");
}

/**
 * Where a match leaves the two, over all their tables.
 * @param {State} view
 */
function meaning({ seat, record, series, result, phase }) {
  if (!result || !record || series.some((wins, owner) => wins > record[owner])) return "";
  if (!record[0] && !record[1]) return "";
  const lead = record[seat] - record[1 - seat];
  // The page of a closed table can be opened many matches later.
  const hasJustWon = phase === "over" && result.winner === seat;
  // Translators: "Overall" is every match that these two have played, on any day.
  let sentence = gettext("You’re tied %(score)s overall");
  if (lead < 0) sentence = gettext("You trail %(score)s overall");
  else if (lead === 1 && hasJustWon) sentence = gettext("You take the lead: %(score)s overall");
  else if (lead > 0) sentence = gettext("You lead %(score)s overall");
  else if (hasJustWon) sentence = gettext("You draw level: %(score)s overall");
  const draws = ngettext("%(count)s draw", "%(count)s draws", record[2]);
  const line = fill(sentence, { score: scoreLine(record, seat) });
  return record[2] ? `${line} · ${fillUnbroken(draws, { count: record[2] })}` : line;
}

/** @param {State} view */
function tally({ one_match, rounds }) {
  // Translators: The rounds of this match, and the matches that the two have won at this table.
  if (!one_match) return gettext("Rounds %(rounds)s · Series %(series)s");
  return rounds.length > 1 ? gettext("Rounds %(rounds)s") : "";
}

/** @param {State} view */
function whyEnded(view) {
  const won = view.result?.winner === view.seat;
  switch (view.result?.how) {
    case "resigned":
      return won ? gettext("%(name)s resigned.") : gettext("You resigned.");
    case "claimed":
      return won ? gettext("%(name)s stayed away.") : gettext("You stayed away.");
    case "forfeited":
      if (view.close_reason === "left")
        return won ? gettext("%(name)s left the room.") : gettext("You left the room.");
      if (view.close_reason === "removed")
        return won ? gettext("The host removed %(name)s.") : gettext("The host removed you.");
      if (view.one_match && view.rounds.length === 0)
        return won ? gettext("%(name)s didn’t come to play.") : gettext("You missed this match.");
      return won ? gettext("%(name)s forfeited.") : gettext("You forfeited.");
    case "abandoned":
      return whyClosed(view);
    default:
      return "";
  }
}

/** @param {number} ms */
function duration(ms) {
  return minutesAndSeconds(Math.round(ms / 1000));
}

/** @param {number | null} ms */
function margin(ms) {
  return ms === null ? "–" : raceMargin(ms);
}
