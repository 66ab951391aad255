"""Searching the admin's lists for names, as they are shown."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth import get_user_model
from django.db.models import Q, QuerySet

from games.models import BOTS, Series
from games.names import FORMER_PLAYER
from games.rules.pairs import BOTH

SEARCH_HELP = "A player's or a bot's name, a nickname in a room, two names, or a table's ID."
MAX_WORDS = 30
PUNCTUATION = "\"'()[]<>,.;:!?\u2018\u2019\u201c\u201d\u2068\u2069"


def player_names(through: str = "") -> list[str]:
    """The fields for the two players of the series that `through` leads to."""
    return [f"{through}player_{seat}__username" for seat in BOTH]


def words(typed: str) -> list[str]:
    """Without the punctuation around them, or the "v" that the lists put between two names."""
    found = [word.strip(PUNCTUATION) for word in typed.replace(",", " ").split()]
    kept = [word for n, word in enumerate(found) if word != "v" or n in (0, len(found) - 1)]
    return list(filter(None, kept)) or typed.split()


def in_fields(fields: Iterable[str], word: str) -> Q:
    users, found = get_user_model().objects.named(word), Q()
    for field in fields:
        if field.endswith("username"):
            found |= Q(**{f"{field.removesuffix('username')}pk__in": users})
        else:
            found |= Q(**{f"{field}__icontains": word})
    return found


def in_names(rows: QuerySet[Any], column: str, word: str) -> Q:
    """For a name that is kept as text, such as a nickname in a room."""
    return get_user_model().objects.rows_naming(rows, column, word)


def tables_naming(word: str) -> QuerySet[Series]:
    """Those where `word` is in a name that is not a user's: an alias, a bot or a former player."""
    seats = {Series(bot_level=level).names[1]: Q(bot_level=level) for level, _ in BOTS}
    seats[FORMER_PLAYER] = Q(player_0=None) | Q(player_1=None, bot_level="")
    aliased = Series.objects.aliased()
    found = in_names(aliased, "alias_0", word) | in_names(aliased, "alias_1", word)
    for name, tables in seats.items():
        if word.casefold() in name.casefold().replace(" ", ""):
            found |= tables
    return Series.objects.filter(found)
