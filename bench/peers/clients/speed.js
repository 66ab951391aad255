// Speed, as docs/developing/protocol.md describes it.
//
// A tap is due at its clamped stamp plus the window. The clamp depends on when the server read the
// tap, which a client cannot know, so this takes the earliest that the due time can be: `at` plus
// the window, and not before the tap was sent. Time spent unread thus counts against the server.
// Table time becomes local time through the least (arrival - `clock`) of any state so far. That
// errs in the server's favour by the quickest delivery seen, which is a millisecond or two.

/** @type {import("../table.js").Client} */
export async function sit(table, wire, ticket) {
  const { path, cookies } = /** @type {{path: string, cookies: string[]}} */ (ticket);
  let clockToLocal = Infinity;

  return cookies.map((cookie, seat) => {
    const socket = wire.socket(`/ws${path}`, { Cookie: cookie });
    let shown = { clock: 0, window: 0, at: 0 };
    let paused = false;
    /** @type {import("../table.js").Move | undefined} */
    let lastMove;
    let [rounds, matches, roundsInMatch] = [0, 0, 0];

    socket.on("open", () => socket.send('{"type":"ready"}'));
    table.listen(socket, (data) => {
      const now = performance.now();
      const message = JSON.parse(data.toString());
      if (message.type === "ping") socket.send(`{"type":"pong","n":${message.n}}`);
      else if (message.type === "state") show(message, now);
      else if (message.why) table.refuse(message.why);
    });

    /** @param {any} state @param {number} now */
    function show(state, now) {
      const { clock, window, phase, match, round, flips, left, asked, hand, piles } = state;
      shown = { clock, window, at: now };
      clockToLocal = Math.min(clockToLocal, now - clock);
      rounds += Math.max(0, state.rounds.length - roundsInMatch);
      roundsInMatch = state.rounds.length;
      if (phase === "over" && match > matches) {
        matches = match;
        socket.send('{"type":"rematch"}');
      }
      const position = `${match} ${round} ${flips} ${left[0] + left[1]} ${asked[0]} ${asked[1]}`;
      const playing = phase === "playing";
      // An overloaded server may pause a table, and it ignores a flip request meanwhile.
      if (phase === "paused" && !paused) {
        paused = true;
        if (seat === 0) table.note("pauses");
      } else if (playing && paused) {
        paused = false;
        if (lastMove?.type === "flip" && lastMove === table.flight?.move) send(lastMove, now);
      }
      table.show(seat, { position, playing, hand, piles, asked, flips, rounds, matches });
    }

    /** @type {import("../table.js").Send} */
    function send(move, now) {
      lastMove = move;
      const at = shown.clock + Math.round(now - shown.at);
      socket.send(JSON.stringify({ ...move, at }));
      return Math.max(now, at + shown.window + clockToLocal);
    }

    return send;
  });
}
