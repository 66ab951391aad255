// The table for a time trial: its clock, its ghost and its result.

/** @import {State} from "../games/js/lib/types.js" */
import { confetti } from "../games/js/hud/confetti.js";
import { focusOnGame } from "../games/js/input/focus.js";
import { find, show, write } from "../games/js/lib/dom.js";
import { decimal, fill, fillUnbroken } from "../games/js/lib/words.js";
import { TablePage } from "../games/js/play/table-page.js";
import { Ghost } from "./ghost.js";

const LEAD_LABELS = {
  // Translators: Against the pace of another run. 7 letters at most.
  ahead: pgettext("score bar", "Ahead"),
  behind: pgettext("score bar", "Behind"),
  level: pgettext("score bar", "Level"),
};

class TimeTrial {
  pausesForDialogs = true;
  waitsForRules = true;
  #hasOpened = false;
  #hasCelebrated = false;
  /** The time of the last card, from its tap until the server has answered. */
  #finishedAt = /** @type {number | null} */ (null);
  #page;
  #sheet;
  #ghost;

  /** @param {TablePage} page */
  constructor(page) {
    const { ghost, ghostFlips, flipSeconds = "" } = page.root.dataset;
    this.wording = {
      terms: "",
      roundStart: "",
      // Translators: On the Flip button: what a flip adds to your time. 12 letters at most.
      flip: fill(gettext("costs %(seconds)s s"), { seconds: flipSeconds }),
      holding: gettext("The first few seconds of a pause count."),
      offline: gettext("Your cards are safe."),
      closed: "",
    };
    this.#page = page;
    this.#sheet = find(page.root, ".sheet.result");
    this.#ghost = ghost ? new Ghost(numbers(ghost), numbers(ghostFlips)) : null;
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  farCards(view, clock) {
    return this.#ghost?.cardsLeft(this.#time(view, clock)) ?? 0;
  }

  /**
   * @param {State | null} view
   * @param {number} clock
   * @param {boolean} hasStatus
   */
  render(view, clock, hasStatus) {
    this.#renderResult(hasStatus ? null : view);
    if (view && this.#page.connection.link === "open") this.#renderBar(view, clock);
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #renderBar(view, clock) {
    write(find(this.#page.root, "[data-time]"), tenths(this.#time(view, clock)));
    write(find(this.#page.root, "[data-flips]"), view.flips);
    if (this.#ghost) this.#renderLead(view, clock);
  }

  /** @param {State | null} view */
  #renderResult(view) {
    const appears = view?.result && this.#sheet.hidden;
    show(this.#sheet, view?.result);
    if (!view) return;
    if (view.result && !this.#hasOpened) this.#open(view);
    if (appears && !document.querySelector("dialog[open]")) focusOnGame();
    if (!this.#hasCelebrated && this.#sheet.querySelector("[data-celebrates]")) {
      this.#hasCelebrated = true;
      confetti(this.#sheet);
    }
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #time(view, clock) {
    const isRunning = view.phase === "playing";
    const ms = (view.solo?.ms ?? 0) + (isRunning ? clock - view.clock : 0);
    this.#finishedAt = isRunning && !view.left[view.seat] ? (this.#finishedAt ?? ms) : null;
    return this.#finishedAt ?? ms;
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #lead(view, clock) {
    if (!this.#ghost) return 0;
    const [ms, left] = [this.#time(view, clock), view.left[view.seat]];
    // The gap at the finish is the difference of the two times as they are shown.
    if (!left) return roundedDown(this.#ghost.time) - roundedDown(ms);
    return this.#ghost.lead(left, view.flips, ms);
  }

  /**
   * @param {State} view
   * @param {number} clock
   */
  #renderLead(view, clock) {
    const lead = this.#lead(view, clock);
    const side = Math.abs(lead) < 100 ? "level" : lead > 0 ? "ahead" : "behind";
    const figure = find(this.#page.root, "[data-lead]");
    figure.dataset.lead = side;
    write(figure, tenths(Math.abs(lead)));
    write(find(this.#page.root, "[data-lead-label]"), LEAD_LABELS[side]);
  }

  /** @param {State} view */
  #open(view) {
    this.#hasOpened = true;
    const [run] = view.rounds;
    const title = run
      ? fillUnbroken(gettext("Cleared in %(seconds)s s"), { seconds: tenths(run.ms) })
      : gettext("Not cleared this time");
    const detail = run
      ? [penalties(view), this.#againstGhost(view)].filter(Boolean).join("\n")
      : "";
    this.#sheet.dataset.won = String(Boolean(run));
    write(find(this.#sheet, "[data-part=title]"), title);
    write(find(this.#sheet, "[data-part=detail]"), detail);
    this.#page.announcer.announce(`${title}. ${detail}`);
    const again = /** @type {HTMLButtonElement} */ (find(this.#sheet, "[data-part=again]"));
    if (run) again.value ||= "me";
  }

  /** @param {State} view */
  #againstGhost(view) {
    if (!this.#ghost) return "";
    const lead = this.#lead(view, view.clock);
    if (!lead) return gettext("Level with the ghost.");
    // Translators: The ghost is the pace of another run.
    const ahead = gettext("%(seconds)s s quicker than the ghost.");
    const behind = gettext("%(seconds)s s behind the ghost.");
    return fillUnbroken(lead > 0 ? ahead : behind, { seconds: tenths(Math.abs(lead)) });
  }
}

function numbers(list = "") {
  return list.split(" ").filter(Boolean).map(Number);
}

/** @param {State} view */
function penalties({ flips, solo }) {
  const sentence = ngettext(
    "%(count)s flip added %(seconds)s s.",
    "%(count)s flips added %(seconds)s s.",
    flips,
  );
  return flips
    ? fill(sentence, { count: flips, seconds: (flips * (solo?.flip_penalty ?? 0)) / 1000 })
    : "";
}

/** @param {number} ms */
function tenths(ms) {
  return decimal(roundedDown(Math.max(0, ms)) / 1000, 1);
}

/** @param {number} ms */
function roundedDown(ms) {
  return Math.floor(ms / 100) * 100;
}

new TablePage(TimeTrial).start();
