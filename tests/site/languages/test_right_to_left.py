"""A name that runs right to left is isolated wherever it is shown, and nowhere else."""

import re

import pytest

from games.models import Round
from games.table import commands as c
from tests.site.conftest import Person, befriend, challenge, download, played

NAME = "\u0645\u062d\u0645\u062f"
OPENS, CLOSES = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"


@pytest.mark.slow
def test_pages_isolate_the_name_and_downloads_leave_it_plain(mia):
    friend = Person(NAME)
    befriend(mia, friend)
    played(friend, mia, 0, 0, 0, 0)
    series, _ = played(friend, mia, 0, then=c.Resign(0), handicap=2)
    played(mia, friend, 0)
    round_, table = Round.objects.get(match__series=series), series.get_absolute_url()
    pages = [
        *("/", "/friends/", "/profile/", "/history/", table),
        *(round_.match.get_absolute_url(), round_.get_absolute_url()),
        challenge(friend, mia, handicap=1).url,
    ]

    for reader, page in [
        *((r, p) for r in (mia, friend) for p in pages),
        (mia, f"{table}notices/"),
    ]:
        # Scripts' data has its characters escaped, and a form's values are not shown.
        text = re.sub(r"\\u(\w{4})", lambda code: chr(int(code[1], 16)), reader.get(page).text)
        shown = text.replace(f'value="{NAME}"', "")
        assert shown.count(NAME) == shown.count(OPENS + NAME + CLOSES), page
        assert NAME in shown or reader is friend, page

    for path in ("/history/export.csv", "/history/export.json", "/accounts/data.json"):
        assert not re.search(rf"{OPENS}|\\u2068", download(mia, path))
