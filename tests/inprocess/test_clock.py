import time

from games.live import protocol
from games.live.player import Player
from tests.support.players import eventually

HOUR_MS = 3_600_000


class Socket:
    def say(self, message):
        pass


async def test_a_tap_made_while_the_clock_was_ahead_holds_up_no_later_one(arbiter, live):
    clock, player = arbiter.process.clock, Player(Socket(), arbiter, live.id, 0)
    await player.sit_down()
    wall_ms, local_ms = time.time() * 1000, time.monotonic() * 1000
    clock.set(wall_ms + HOUR_MS, local_ms, local_ms)
    player.stamper.stamp(None, player._now(), contested=False)
    clock.set(wall_ms, local_ms, local_ms)

    player.receive(protocol.Flip(0))

    await eventually(lambda: live.snapshot.table.deal.cards.asked[0], "the request to flip")
    player.stand_up()
