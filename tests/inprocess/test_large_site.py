"""No process does work in proportion to the whole site."""

from games.live import table_sweeper
from games.models import Series
from lobby.models import User
from tests.inprocess.conftest import in_sql
from tests.support.players import eventually


def open_tables(count, **fields):
    user = User.objects.create_user("ann")
    tables = (Series(player_0=user, bot_level="gentle", **fields) for _ in range(count))
    return {str(each.pk) for each in Series.objects.bulk_create(tables)}


async def test_a_cursor_goes_round_every_open_table_a_few_at_a_time(transactional_db):
    tables, cursor = await in_sql(lambda: open_tables(25)), table_sweeper.TableCursor(10)

    turns = [await cursor.next_tables() for _ in range(3)]

    assert [len(set(turn)) for turn in turns] == [10, 10, 10]
    assert set().union(*turns) == tables


async def test_an_order_whose_message_was_lost_reaches_a_process_own_table_first(
    arbiter, live, monkeypatch
):
    monkeypatch.setattr(table_sweeper, "CHECKED_AT_ONCE", 0)
    await in_sql(lambda: open_tables(3))
    await in_sql(lambda: Series.objects.update(close_ordered=True))

    await table_sweeper.CloseOrderCheck(arbiter).run()

    await eventually(lambda: live.snapshot.table.is_finished)
    assert await in_sql(Series.objects.open().count) == 3


async def test_an_order_for_a_table_that_nobody_is_at_is_found(arbiter, transactional_db):
    await in_sql(lambda: open_tables(3, close_ordered=True))

    await table_sweeper.CloseOrderCheck(arbiter).run()

    await eventually(lambda: not arbiter.tables)
    assert not await in_sql(Series.objects.open().exists)
