import pytest
from msgspec.structs import replace

from games.live import codec
from games.live.clock import Clock
from games.live.ledger import Ledger
from games.live.stores.redis import RedisStore
from tests.support.players import open_table


@pytest.fixture
async def seat():
    """seat(visitor, table) gives a connected player, who is disconnected after the test."""
    players = []

    async def sit(visitor, table, **options):
        players.append(await visitor.sit(table, **options))
        return players[-1]

    yield sit
    for player in players:
        await player.close()


@pytest.fixture
async def game(site, seat):
    """Two people at a table on the shared site, with the first round in play."""
    return await Game.start(site, seat)


class Game:
    @classmethod
    async def start(cls, site, seat, urls=(None, None), **options):
        game = cls()
        game.site, game.seat, game.urls = site, seat, urls
        *game.visitors, game.table = open_table(site.url, **options)
        game.id = game.table.split("/")[2]
        game.players = [None, None]
        await game.sit(0, 1)
        await game.both(phase="playing")
        return game

    async def sit(self, *seats):
        for seat in seats:
            self.players[seat] = await self.seat(
                self.visitors[seat], self.table, url=self.urls[seat]
            )

    async def both(self, condition=lambda state: True, **fields):
        return [await player.until(condition, **fields) for player in self.players]

    async def flip(self):
        flips = self.players[0].state["flips"]
        for player in self.players:
            await player.flip()
        await self.both(flips=flips + 1)

    async def flip_until(self, find):
        """Flip until `find(moves of seat 0, moves of seat 1)` gives something."""
        for attempt in range(1, 500):
            if found := find(*(player.moves for player in self.players)):
                return found
            mover = self.players[attempt // 5 % 2]
            # These two hands may never meet, so change one now and then.
            if attempt % 5 == 0 and mover.moves and min(mover.state["left"]) > 3:
                await mover.play_and_wait(*mover.moves[0])
                await self.both(left=mover.state["left"])
            else:
                await self.flip()
        raise AssertionError("No such position came up.")

    async def find_race(self):
        """A move for each seat, both on the same pile."""
        return await self.flip_until(
            lambda first, second: next(
                ((a, b) for a in first for b in second if a[1] == b[1]), None
            )
        )

    async def set_cards(self, round_):
        """Put a position on the table, as another process's commit would."""
        store = RedisStore(self.site.env["REDIS_URL"])
        done = False
        while not done:
            revision, data = await store.load(self.id)
            table = codec.decode(data)
            table = replace(
                table, version=table.version + 9, deal=replace(table.deal, cards=round_)
            )
            done = await Ledger(store, Clock()).commit(self.id, revision, table)
        await store.close()
        await self.both(piles=list(round_.tops), left=list(round_.left))
