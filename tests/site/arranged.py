"""Tables as a room arranges them, with no room."""

from msgspec.structs import replace

from games.results import records
from games.rules.score import Options
from games.series.opening import arrange_tables
from games.table import commands as c
from tests.support.positions import HandDriven

ROOM = "/r/NIGHT/"
ALIASES = ("Comet", "Pickle")


def arrange(first, second, aliases=ALIASES):
    return arrange_tables([((first.user.pk, second.user.pk), aliases, Options())], ROOM)[0]


def played_in_room(first, second, *winners, then=None, aliases=ALIASES):
    """A series whose rounds went to `winners`. `then` is one more command."""
    series = arrange(first, second, aliases)
    game = _game_at(series, seats=(0, 1)).win_rounds(*winners)
    if then:
        game.do(then)
    records.save(series.pk, game.table.unsaved)
    return series


def no_show(present, absent, aliases=ALIASES):
    series = arrange(present, absent, aliases)
    game = _game_at(series, seats=(0,))
    game.wait(game.table.pace.idle)
    records.save(series.pk, game.table.unsaved)
    return series


def _game_at(series, seats):
    game = HandDriven(opened_at=round(series.created_at.timestamp() * 1000))
    game.table = replace(game.table, one_match=True, absence_forfeits=True)
    for seat in seats:
        game.join(seat)
        game.do(c.Ready(seat))
    return game
