// Why a table closed, in words.

/** @import {State} from "../lib/types.js" */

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
