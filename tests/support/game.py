"""Two scripted players at one table on a running site."""

import asyncio
import secrets
import time
from contextlib import aclosing

from msgspec.structs import replace

from games.live import codec
from games.live.stores.base import Stored
from games.live.stores.redis import RedisStore
from games.table.timing import BURST_PINGS
from tests.support.players import open_table, play_until


class NoSuchPositionError(AssertionError):
    """The hands ran low before the wanted position came up."""


async def commit(store, table_id, expected, new, due):
    (done,) = await store.commit([(table_id, expected, new, due)])
    return done


async def store_cards(site, table_id, round_):
    """Put a position on the table, as another process's commit would."""
    async with aclosing(RedisStore(site.env["REDIS_URL"])) as store:
        done = False
        while not done:
            revision, data = await store.load(table_id)
            table = codec.decode(data)
            table = replace(
                table, version=table.version + 9, deal=replace(table.deal, cards=round_)
            )
            stored = Stored(secrets.token_bytes(len(revision)), codec.encode(table))
            done = await commit(
                store, table_id, revision, stored, due=table.opened_at + table.clock
            )


class Game:
    @classmethod
    async def start(cls, site, urls=(None, None), *, pong=True, kinds=(None, None), **options):
        """Seat two new guests, each through its own entry of `urls`, and wait for the deal."""
        game = cls()
        game.site, game.urls, game.pong, game.kinds = site, urls, pong, kinds
        *game.visitors, game.table = await asyncio.to_thread(open_table, site.url, **options)
        game.id = game.table.split("/")[2]
        game.players = [None, None]
        await game.sit(0, 1)
        await game.both(phase="playing")
        return game

    async def close(self):
        await asyncio.gather(*(player.close() for player in self.players))

    async def sit(self, *seats):
        for seat in seats:
            self.players[seat] = await self.visitors[seat].sit(
                self.table, url=self.urls[seat], pong=self.pong, kind=self.kinds[seat]
            )

    async def both(self, condition=lambda state: True, **fields):
        """Together, or one screen could move on while the other was awaited."""
        return await asyncio.gather(*(player.until(condition, **fields) for player in self.players))

    async def in_play(self):
        """Until both screens play at once. One may hear of a pause only when the other is back."""
        await self.both(phase="playing")
        while any(player.state["phase"] != "playing" for player in self.players):
            await self.both(phase="playing")

    async def flip(self):
        flips = self.players[0].state["flips"]
        for player in self.players:
            await player.flip()
        await self.both(flips=flips + 1)

    async def flip_until(self, find):
        """Flip until `find(moves of seat 0, moves of seat 1)` gives something."""
        await self.flip()
        for attempt in range(1, 200):
            if found := find(*(player.moves for player in self.players)):
                return found
            mover = self.players[attempt // 5 % 2]
            # These two hands may never meet, so change one now and then.
            if attempt % 5 == 0 and mover.moves and min(mover.state["left"]) > 3:
                await mover.play_and_wait(*mover.moves[0])
                await self.agree()
            await self.flip()
        raise NoSuchPositionError

    async def find_race(self):
        """A move for each seat, both on the same pile."""
        return await self.flip_until(
            lambda first, second: next(
                ((a, b) for a in first for b in second if a[1] == b[1]), None
            )
        )

    async def come_back(self):
        """After the server dropped them: sit both seats down again, and wait for play."""
        await self.close()
        for seat in (0, 1):
            self.players[seat] = await self.visitors[seat].sit_when_possible(
                self.table, self.urls[seat]
            )
        await self.in_play()

    async def win_round(self, seat):
        done = sum(self.players[seat].state["score"]) + 1
        winner, loser = self.players[seat], self.players[1 - seat]
        await play_until(lambda state: sum(state["score"]) == done, winner, loser)

    def cards(self):
        """All that the two screens show of the round in play."""
        fields = ("match", "round", "score", "hand", "piles", "sides", "left", "flips")
        return [{field: player.state[field] for field in fields} for player in self.players]

    def saved_winners(self):
        query = (
            "SELECT r.winner FROM games_round r JOIN games_match m ON m.id = match_id"
            f" WHERE series_id = '{self.id.replace('-', '')}' ORDER BY m.number, r.number"
        )
        return [winner for (winner,) in self.site.sql(query)]

    async def stored(self):
        """The table as the site's Redis holds it."""
        async with aclosing(RedisStore(self.site.env["REDIS_URL"])) as store:
            return codec.decode((await store.load(self.id)).data)

    async def set_cards(self, round_):
        await store_cards(self.site, self.id, round_)
        await self.both(piles=list(round_.tops), left=list(round_.left))

    async def measured(self):
        """Wait until both links have had their burst of pings."""
        for player in self.players:
            await player.next("ping", since=BURST_PINGS - 1)

    async def tap_after(self, reactions, taps):
        """Run each seat's tap that many ms after the top cards appeared on its own screen.

        Gives what the taps gave, and the reaction times that were really achieved.
        """

        async def react(player, ms, tap):
            shown_at = player.cards_shown_at
            await asyncio.sleep(shown_at + ms / 1000 - time.monotonic())
            achieved = (time.monotonic() - shown_at) * 1000
            return await tap(player), achieved

        return zip(*await asyncio.gather(*map(react, self.players, reactions, taps)), strict=True)

    async def race(self, reactions, **second_seat_fields):
        """Both go for the same top card. Gives the refusals and the true reaction times."""
        first, second = await self.find_race()
        on = self.players[0].state["piles"][first[1]]
        taps = (
            lambda player: player.play_and_wait(*first, on=on),
            lambda player: player.play_and_wait(*second, on=on, **second_seat_fields),
        )
        refusals, achieved = await self.tap_after(reactions, taps)
        await self.agree()
        return refusals, achieved

    async def agree(self):
        """Wait until both screens show the later of their two states."""
        version = max(player.state["version"] for player in self.players)
        await self.both(lambda state: state["version"] >= version)
