"""One failure stays small."""

import asyncio

import pytest
from msgspec.structs import replace

from games.live import codec, recovery
from games.live.stores.base import Stored
from games.models import Match, RefusedRecord, Round
from games.results import records
from games.table import commands as c
from games.table.state import Phase
from tests.inprocess.conftest import Screen, in_sql
from tests.support.game import commit
from tests.support.players import eventually


def fail(*_):
    raise RuntimeError("a bug")


def deck(live):
    return live.snapshot.table.deal.log.deck


async def test_a_watcher_that_raises_is_dropped_and_the_round_goes_on(live):
    dealt, good, bad = deck(live), live.watchers[0], Screen()
    bad.show = fail
    live.watchers.insert(0, bad)

    for _ in range(recovery.MAX_FAILURES + 1):
        table = await live.apply(c.Measured(0, 20, 25))

    assert (bad.dropped, good.dropped, good.tables[-1]) == (True, False, table)
    assert deck(live) == dealt


async def test_an_answer_that_raises_stops_no_later_command(live):
    live.submit(c.Flip(0, 0), answer=fail)

    table = await asyncio.wait_for(live.apply(c.Flip(1, 0)), 20)

    assert table.deal.cards.flips == 1


async def test_one_command_that_raises_leaves_the_cards_and_several_in_a_row_deal_again(live):
    dealt = deck(live)
    nonsense = c.Flip(7, 0)
    with pytest.raises(IndexError):
        await live.apply(nonsense)
    assert (await live.apply(c.Flip(0, 0))).deal.log.deck == dealt

    for _ in range(recovery.MAX_FAILURES):
        live.submit(nonsense)

    await eventually(lambda: live.snapshot.table.deal is None, "the table to be rebuilt")


async def test_a_record_that_breaks_a_constraint_is_kept_apart_and_later_ones_are_saved(
    live, monkeypatch
):
    row = records.round_row

    def eighth_round(match, record):
        return row(match, replace(record, number=8))

    monkeypatch.setattr(records, "round_row", eighth_round)
    live.snapshot = live.snapshot._replace(
        table=replace(live.snapshot.table, pace=replace(live.snapshot.table.pace, stall=0))
    )
    for command in (c.Flip(0, 0), c.Claim(0), c.Resign(1)):
        live.submit(command)

    await eventually(lambda: live.snapshot.table.result and not live.saving)
    assert (await in_sql(Match.objects.get)).ending == "resigned"
    refused = await in_sql(RefusedRecord.objects.get)
    assert "round_number_in_range" in refused.error
    assert not await in_sql(lambda: records.try_again(refused))
    monkeypatch.undo()
    assert await in_sql(lambda: records.try_again(refused))
    assert await in_sql(lambda: (Round.objects.count(), RefusedRecord.objects.count())) == (1, 0)


async def test_a_table_that_a_newer_version_wrote_is_left_alone(arbiter, live):
    old = await arbiter.store.load(live.id)
    stored = Stored(b"n" * 16, bytes([2, codec.STATE_VERSION + 1]) + b"anything at all")
    assert await commit(arbiter.store, live.id, old.revision, stored, due=0)

    for _ in range(recovery.MAX_FAILURES + 1):
        with pytest.raises(codec.NewerStateError):
            await live.apply(c.Close())

    assert live.watchers[0].dropped
    assert await arbiter.store.load(live.id) == stored
    assert live.snapshot.table.phase is Phase.PLAYING
