// The sheet that says why nobody is playing: waiting, paused, offline or shut out.

/** @import {Link, State} from "../lib/types.js" */
import { absenceWarning, noShowWarning } from "./deadlines.js";
import { find, findAll, write } from "../lib/dom.js";
import { fill, fillUnbroken, secondsUntil } from "../lib/words.js";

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
 */

/** @type {Record<Exclude<Link, "open" | "lost">, Status>} */
const LINK_STATUS = {
  connecting: { title: gettext("Taking your seat"), text: "", busy: true },
  moving: {
    title: gettext("Paused"),
    text: gettext("The server needs a moment. Your cards are safe."),
    busy: true,
  },
  blocked: {
    title: gettext("The game can’t connect"),
    text: gettext(
      "Pages load, but something blocks the live link (a WebSocket). Try another network or browser, or turn off a VPN. If you run this site behind a proxy, it must pass Upgrade headers.",
    ),
    actions: ["local", "check", "lobby"],
  },
  unreachable: {
    title: gettext("Can’t reach the game"),
    text: gettext(
      "Check your Wi-Fi, and that the computer running Speed is on. This page keeps trying.",
    ),
    actions: ["lobby"],
    busy: true,
  },
  limited: {
    title: gettext("The table is busy"),
    text: gettext("Trying again in a few seconds."),
    actions: ["lobby"],
    busy: true,
  },
  taken: {
    title: gettext("Playing somewhere else"),
    text: gettext("This game is open in another tab or on another device."),
    actions: ["retake", "lobby"],
  },
  "signed-out": {
    title: gettext("You’re signed out"),
    text: gettext("You need to be signed in to play."),
    actions: ["login", "lobby"],
  },
  banned: {
    title: gettext("Your account is switched off"),
    text: gettext("An admin has banned it, so this game is over. Ask whoever runs this site."),
    actions: ["lobby"],
  },
  barred: {
    title: gettext("This isn’t your table"),
    text: gettext("It has gone, or it belongs to two other players."),
    actions: ["lobby"],
  },
};

const CLOSED_BY = {
  idle: gettext("Nothing happened here for a long time."),
  staff: gettext("An admin closed this table."),
  player: gettext("One of you called this game off."),
  account_gone: gettext("A player’s account has been closed."),
};

const CLOSE_REASONS = {
  left: gettext("A player left the room."),
  removed: gettext("The host removed a player."),
  break: gettext("A player is taking a break. Nobody loses."),
  no_show: gettext("A player didn’t come. Nobody loses."),
  paused: gettext("The host has paused. Nobody loses."),
  ended: gettext("The tournament was ended early."),
  time_up: gettext("Time’s up."),
  called_off: gettext("This match is off. Nobody loses."),
};

/** @param {State} view */
export function whyClosed({ closed_by, close_reason, one_match }) {
  if (close_reason) return CLOSE_REASONS[close_reason];
  if (one_match && closed_by === "idle") return gettext("Nobody played in time.");
  return closed_by ? CLOSED_BY[closed_by] : "";
}

/**
 * @param {Situation} situation
 * @returns {Status | null}
 */
export function statusOf(situation) {
  const { link, view, clock, opponent, resigning } = situation;
  if (link === "lost") return reconnecting(situation);
  if (link !== "open") return LINK_STATUS[link];
  if (!view) return null;
  if (resigning)
    return { title: gettext("Resigning"), text: gettext("Waiting for the server."), busy: true };
  if (view.phase === "closed" && !view.result) {
    const advice = view.one_match ? [] : [gettext("Start a new game from the lobby.")];
    const text = view.solo ? "" : [whyClosed(view), ...advice].join(" ");
    return { title: gettext("This table has closed"), text, actions: ["lobby"] };
  }
  if (view.phase === "waiting") return waiting(view, clock, opponent);
  return view.phase === "paused" ? paused(view, clock, opponent) : null;
}

/**
 * @param {Situation} situation
 * @returns {Status}
 */
function reconnecting({ view, clock, opponent, silentMs, handedOver, resigning }) {
  const status = { title: gettext("Reconnecting"), actions: ["lobby"], busy: true };
  if (resigning) {
    return {
      ...status,
      text: gettext("You haven’t resigned yet. It goes through as soon as you’re back."),
    };
  }
  if (!view || view.phase === "waiting" || view.result) return { ...status, text: "" };
  if (handedOver) return { ...status, text: LINK_STATUS.moving.text };
  const allowed = view.away_left[view.seat];
  if (view.solo) return { ...status, text: gettext("Your cards are safe.") };
  if (allowed === null)
    return { ...status, text: gettext("Your cards are safe. The bot will wait.") };

  // A hold counts as time away too, from the state that showed it.
  const chargedMs = view.holding[view.seat] ? Math.max(silentMs, clock - view.clock) : silentMs;
  const seconds = secondsUntil(allowed, chargedMs);
  const rule = gettext("Time away adds up over a match, unless the server is down.");
  if (view.one_match) {
    return {
      ...status,
      text: rule,
      timer: seconds ? absenceWarning(false, opponent, seconds) : "",
    };
  }
  return seconds
    ? { ...status, text: rule, timer: theirClaim(opponent, seconds) }
    : {
        ...status,
        text: fill(
          gettext(
            "Unless the server is down, your time away is used up and %(name)s can claim the match. Get back first and play carries on.",
          ),
          { name: opponent },
        ),
      };
}

/**
 * @param {State} view
 * @param {number} clock
 * @param {string} opponent
 * @returns {Status}
 */
function waiting(view, clock, opponent) {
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
 * @param {number} clock
 * @param {string} opponent
 * @returns {Status}
 */
function paused(view, clock, opponent) {
  const { seat, here, holding } = view;
  const { timer, claimable } = claimOnTheMatch(view, clock, opponent);
  if (holding[seat]) {
    return {
      title: gettext("Paused"),
      text: view.solo
        ? gettext("The first few seconds of a pause count.")
        : gettext("You asked for a moment."),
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
 * The clock that runs while one player keeps the other waiting, from this player's side.
 * @param {State} view
 * @param {number} clock
 * @param {string} opponent
 */
export function claimOnTheMatch({ seat, claim, one_match }, clock, opponent) {
  if (claim?.prize !== "match") return { timer: "", claimable: false };
  const seconds = secondsUntil(claim.at, clock);
  if (one_match) {
    return { timer: absenceWarning(claim.seat === seat, opponent, seconds), claimable: false };
  }
  if (claim.seat === seat) {
    const timer = seconds
      ? fillUnbroken(gettext("You can claim the match in %(seconds)s s"), { seconds })
      : "";
    return { timer, claimable: !seconds };
  }
  return { timer: theirClaim(opponent, seconds), claimable: false };
}

/**
 * @param {string} name
 * @param {number} seconds
 */
function theirClaim(name, seconds) {
  const sentence = seconds
    ? gettext("%(name)s can claim the match in %(seconds)s s")
    : gettext("%(name)s can claim the match now");
  return fillUnbroken(sentence, { name, seconds });
}

/**
 * @param {HTMLElement} sheet
 * @param {Status | null} status
 */
export function renderStatus(sheet, status) {
  sheet.hidden = !status;
  if (!status) return;
  write(find(sheet, "h2"), status.title);
  write(find(sheet, "[data-text]"), status.text);
  write(find(sheet, "[role=timer]"), status.timer ?? "");
  find(sheet, ".busy").hidden = !status.busy;
  for (const action of findAll(sheet, "[data-action]")) {
    action.hidden = !status.actions?.includes(action.dataset.action ?? "");
  }
}
