// What the status sheet says while the socket is not open.

/** @import {Link} from "../lib/types.js" */
/** @import {Situation, Status} from "./status.js" */
import { fill, secondsUntil } from "../lib/words.js";
import { absenceWarning, theirClaim } from "./deadlines.js";

/** @type {Record<Exclude<Link, "open" | "lost">, Status>} */
export const LINK_STATUS = {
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
    actions: ["check", "lobby"],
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

/**
 * @param {Situation} situation
 * @returns {Status}
 */
export function reconnecting({ view, clock, opponent, silentMs, handedOver, resigning, wording }) {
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
  if (wording.offline) return { ...status, text: wording.offline };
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
