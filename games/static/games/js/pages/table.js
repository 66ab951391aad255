// The table for a match against a person or a bot: its results, rematches, and its own dialogs.

/** @import {State} from "../lib/types.js" */
import { AutoReturn } from "../hud/auto-return.js";
import { Rematch } from "../hud/rematch.js";
import { Results } from "../hud/results.js";
import { listenToSafety } from "../hud/safety.js";
import { listenToWatchLink } from "../hud/watch-link.js";
import { find } from "../lib/dom.js";
import { TablePage } from "../play/table-page.js";

class Match {
  #page;
  #results;
  #rematch;
  #autoReturn;

  /** @param {TablePage} page */
  constructor(page) {
    const { dataset } = page.root;
    const sheet = find(page.root, ".sheet.result");
    const opponent = () => page.opponent.name;
    const isOneMatch = "oneMatch" in dataset;
    this.pausesForDialogs = "bot" in dataset;
    // A whole room may be waiting for this match.
    this.waitsForRules = !isOneMatch;
    this.#page = page;
    this.#results = new Results(sheet, opponent, page.announcer, page.send);
    this.#rematch = isOneMatch
      ? null
      : new Rematch(sheet, Number(dataset.seat), opponent, page.requests);
    this.#autoReturn = dataset.backTo ? new AutoReturn(dataset.backTo) : null;
    sheet.addEventListener("click", ({ target }) => {
      const signsUp = target instanceof Element && target.closest("[data-signs-up]");
      if (signsUp) page.send({ type: "sign_up" });
    });
    const safety = document.getElementById("safety");
    if (safety) listenToSafety(safety, (isBlocked) => this.#rematch?.setBlocked(isBlocked));
    const watchLink = document.getElementById("watch-link");
    if (watchLink) listenToWatchLink(watchLink);
  }

  /**
   * @param {State | null} view
   * @param {number} clock
   * @param {boolean} hasStatus
   */
  render(view, clock, hasStatus) {
    this.#rematch?.render(view, clock);
    this.#results.render(hasStatus ? null : view, clock);
    this.#autoReturn?.render(view, this.#page.connection.link, this.#page.dialogs.isReporting);
  }

  rematchRefused() {
    this.#rematch?.setBlocked(true);
  }
}

new TablePage(Match).start();
