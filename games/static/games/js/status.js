// The sheet that says why nobody is playing: waiting, paused, offline or shut out.

/** @import {Link, State} from "./types.js" */
import { find, findAll, write } from "./dom.js";
import { secondsUntil } from "./gauges.js";

/**
 * `actions` names the buttons to show; `busy` means that it should clear up by itself.
 * @typedef {{title: string, text: string, actions: string[], timer?: string, busy?: boolean}} Status
 */

/** @type {Record<Exclude<Link, "open">, Status>} */
const LINK_STATUS = {
  connecting: { title: "Taking your seat", text: "", actions: [], busy: true },
  lost: {
    title: "Reconnecting",
    text: "Your cards are safe. Play carries on when you’re back.",
    actions: ["lobby"],
    busy: true,
  },
  limited: {
    title: "The table is busy",
    text: "Trying again in a few seconds.",
    actions: ["lobby"],
    busy: true,
  },
  taken: {
    title: "Playing somewhere else",
    text: "This game is open in another tab or on another device.",
    actions: ["retake", "lobby"],
  },
  "signed-out": {
    title: "You’re signed out",
    text: "You need to be signed in to play.",
    actions: ["login", "lobby"],
  },
  barred: {
    title: "This isn’t your table",
    text: "It has gone, or it belongs to two other players.",
    actions: ["lobby"],
  },
};

/**
 * @param {Link} link
 * @param {State | null} view
 * @param {number} clock
 * @param {string} opponent
 * @returns {Status | null}
 */
export function statusOf(link, view, clock, opponent) {
  if (link !== "open") return LINK_STATUS[link];
  if (!view) return null;
  const here = view.here[1 - view.seat];

  if (view.phase === "closed" && !view.result) {
    return {
      title: "This table has closed",
      text: "Start a new game from the lobby.",
      actions: ["lobby"],
    };
  }
  if (view.phase === "waiting") {
    if (here && view.ready[1 - view.seat]) return LINK_STATUS.connecting;
    const text = here
      ? `${opponent} is reading the rules.`
      : "The cards are dealt as soon as you’re both here.";
    return { title: `Waiting for ${opponent}`, text, actions: [], busy: true };
  }
  if (view.phase !== "paused") return null;
  if (here) {
    return {
      title: "Paused",
      text: "The server needs a moment. Your cards are safe.",
      actions: [],
      busy: true,
    };
  }
  const title = `${opponent} is away`;
  const claim = view.claim?.seat === view.seat && view.claim.prize === "match" ? view.claim : null;
  const seconds = claim ? secondsUntil(claim.at, clock) : null;
  if (seconds === 0)
    return { title, text: "Keep waiting, or take the win.", actions: ["claim"], busy: true };
  const timer = seconds === null ? "" : `You can claim the match in ${seconds}\u00a0s`;
  return {
    title,
    text: "Paused. Play carries on with the same cards.",
    timer,
    actions: [],
    busy: true,
  };
}

/**
 * @param {HTMLElement} sheet
 * @param {Status | null} status
 */
export function drawStatus(sheet, status) {
  sheet.hidden = !status;
  if (!status) return;
  write(find(sheet, "h2"), status.title);
  write(find(sheet, "[data-text]"), status.text);
  write(find(sheet, "[role=timer]"), status.timer ?? "");
  find(sheet, ".busy").hidden = !status.busy;
  for (const action of findAll(sheet, "[data-action]")) {
    action.hidden = !status.actions.includes(action.dataset.action ?? "");
  }
}
