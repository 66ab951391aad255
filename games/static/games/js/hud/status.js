// The sheet that says why nobody is playing: waiting, paused, offline or shut out.

/** @import {Link, State, Wording} from "../lib/types.js" */
import { find, findAll, show, write } from "../lib/dom.js";
import { fill } from "../lib/words.js";
import { whyClosed } from "./close-reasons.js";
import { claimOnTheMatch, noShowWarning } from "./deadlines.js";
import { LINK_STATUS, reconnecting } from "./link-status.js";

/**
 * `actions` names the buttons to show; `busy` means that it should clear up by itself.
 * @typedef {{title: string, text: string, actions?: string[], timer?: string, busy?: boolean}} Status
 *
 * @typedef {object} Situation
 * @property {Link} link
 * @property {State | null} view
 * @property {number} clock
 * @property {string} opponent
 * @property {number} silentMs Since the server was last heard.
 * @property {boolean} handedOver Whether it said that it was stopping.
 * @property {boolean} resigning Whether a resignation has yet to be confirmed.
 * @property {Wording} wording
 */

/**
 * @param {Situation} situation
 * @returns {Status | null}
 */
export function statusOf(situation) {
  const { link, view, resigning, wording } = situation;
  if (link === "lost") return reconnecting(situation);
  if (link !== "open") return LINK_STATUS[link];
  if (!view) return null;
  if (resigning)
    return { title: gettext("Resigning"), text: gettext("Waiting for the server."), busy: true };
  if (view.phase === "closed" && !view.result) {
    const advice = view.one_match ? [] : [gettext("Start a new game from the lobby.")];
    const text = wording.closed ?? [whyClosed(view), ...advice].join(" ");
    return { title: gettext("This table has closed"), text, actions: ["lobby"] };
  }
  if (view.phase === "waiting") return waiting(view, situation);
  return view.phase === "paused" ? paused(view, situation) : null;
}

/**
 * @param {State} view
 * @param {Situation} situation
 * @returns {Status}
 */
function waiting(view, { clock, opponent }) {
  const { seat, here, ready } = view;
  if (here[1 - seat] && ready[1 - seat]) return LINK_STATUS.connecting;
  const title = fill(gettext("Waiting for %(name)s"), { name: opponent });
  if (view.one_match && !view.ends_at) {
    const text = gettext(
      "If their phone is locked, tell them! The host can stop waiting, on the room’s page.",
    );
    return { title, text, actions: ["lobby"], busy: true };
  }
  const text = here[1 - seat]
    ? fill(gettext("%(name)s is reading the rules."), { name: opponent })
    : gettext("The cards are dealt as soon as you’re both here.");
  return { title, text, timer: noShowWarning(view, clock, opponent), busy: true };
}

/**
 * @param {State} view
 * @param {Situation} situation
 * @returns {Status}
 */
function paused(view, { clock, opponent, wording }) {
  const { seat, here, holding } = view;
  const { timer, claimable } = claimOnTheMatch(view, clock, opponent);
  if (holding[seat]) {
    return {
      title: gettext("Paused"),
      text: wording.holding ?? gettext("You asked for a moment."),
      timer,
      actions: ["ready"],
    };
  }
  if (holding[1 - seat] || !(here[1 - seat] || isHandover(view, clock))) {
    const title = holding[1 - seat]
      ? fill(gettext("%(name)s needs a moment"), { name: opponent })
      : fill(gettext("%(name)s is away"), { name: opponent });
    return claimable
      ? { title, text: gettext("Keep waiting, or take the win."), actions: ["claim"], busy: true }
      : { title, text: gettext("Paused. Play carries on with the same cards."), timer, busy: true };
  }
  return LINK_STATUS.moving;
}

/**
 * Whether a stopping server has freed this seat, or the opponent has time to reconnect for free.
 * @param {State} view
 * @param {number} clock
 */
function isHandover({ seat, here, claim, away_left }, clock) {
  return !here[seat] || (claim !== null && claim.at - clock > (away_left[1 - seat] ?? Infinity));
}

/**
 * @param {HTMLElement} sheet
 * @param {Status | null} status
 */
export function renderStatus(sheet, status) {
  show(sheet, status);
  if (!status) return;
  write(find(sheet, "h2"), status.title);
  write(find(sheet, "[data-text]"), status.text);
  write(find(sheet, "[role=timer]"), status.timer ?? "");
  find(sheet, ".busy").hidden = !status.busy;
  for (const action of findAll(sheet, "[data-action]")) {
    action.hidden = !status.actions?.includes(action.dataset.action ?? "");
  }
}
