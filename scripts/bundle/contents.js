// What goes in each file of speedsite/static/bundles, in order. A source is named as a static file.
//
// Bundles share no code, so a module that keeps state, such as lobby/live.js, must be in only one
// of those that a page loads.

const BOARD = ["games/css/cards.css", "games/css/board.css", "games/css/scores.css"];
const AROUND_A_TABLE = ["lobby/notices.js", "lobby/after-match.js", "lobby/share.js", "lobby/move.js"];

/** @type {Record<string, string[]>} */
export const BUNDLES = {
  "site.css": [
    "speedsite/theme.css",
    "speedsite/controls.css",
    "speedsite/site.css",
    "speedsite/data.css",
    "lobby/lobby.css",
    "lobby/pictures.css",
    "lobby/players.css",
  ],
  "site.js": [
    "speedsite/viewer.js",
    "speedsite/submit-once.js",
    "lobby/back-to-lobby.js",
    "lobby/app.js",
  ],
  "worker.js": ["lobby/worker.js"],
  "old-browser.js": ["speedsite/old-browser.js"],
  "live.js": ["lobby/live.js"],

  "table.css": [
    ...BOARD,
    "games/css/gauges.css",
    "games/css/sheets.css",
    "games/css/guard.css",
    "games/css/terms.css",
    "games/css/results.css",
    "games/css/rules.css",
    "lobby/notices.css",
  ],
  "table.js": ["games/js/pages/table.js", ...AROUND_A_TABLE],
  "time-trial.css": ["practice/time-trial.css"],
  "time-trial.js": ["practice/time-trial.js", ...AROUND_A_TABLE],
  "replay.css": [...BOARD, "games/css/replay.css"],
  "replay.js": ["games/js/pages/replay.js"],
  "watch.css": [...BOARD, "games/css/watch.css"],
  "watch.js": ["games/js/pages/watch.js"],
  "tiles.css": ["games/css/cards.css", "games/css/tile.css"],
  "tiles.js": ["games/js/pages/tiles.js"],

  "lobby.css": ["games/css/cards.css", "games/css/terms.css"],
  "how-to-play.css": ["games/css/cards.css", "games/css/rules.css"],
  "daily.css": ["practice/daily.css"],
  "rivalry.css": ["games/css/rivalry.css"],
  "charts.css": ["games/css/charts.css"],
  "charts.js": ["games/js/pages/charts.js"],
  "account.js": ["lobby/account.js"],
  "check.js": ["speedsite/check.js"],
  "local-time.js": ["games/js/pages/local-time.js"],
  "move.js": ["lobby/move.js"],
  "options.js": ["games/js/pages/options.js"],
  "push.js": ["lobby/push.js"],
  "share.js": ["lobby/share.js"],

  "room.css": ["games/css/terms.css", "rooms/room.css", "rooms/results.css", "games/css/rules.css"],
  "room.js": ["rooms/room.js"],
  "refusal.js": ["rooms/refusal.js"],
  "screen.css": ["rooms/results.css", "rooms/screen.css"],
  "screen.js": ["rooms/screen.js"],

  "group.css": ["games/css/terms.css", "groups/group.css"],
  "cards.css": ["groups/cards.css"],
  "print.js": ["groups/print.js"],

  "admin.css": ["games/css/admin.css", "lobby/pictures.css"],
  "admin.js": ["games/js/pages/admin.js"],
  "viewer.js": ["speedsite/viewer.js"],
  "dashboard.css": ["stats/dashboard.css"],
};
