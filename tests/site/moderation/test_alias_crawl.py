"""Nothing that a player can reach says whose account is behind an alias."""

import base64
import html
import re
from urllib.parse import urljoin

import pytest
from django.test import Client

from games.models import Match
from games.table import commands as c
from tests.site.arranged import ALIASES, arrange, no_show, played_in_room
from tests.site.conftest import Person, played
from tests.site.spreadsheets import text_of

pytestmark = pytest.mark.slow

SECRET_NAME, SECRET_ID = "Zebedee", 987_654_321
ADDRESS = re.compile(r'"((?:https?://testserver)?/[^"\s<>]*|\?[^"\s<>]+)"')
TOKEN = re.compile(r"/players/([\w-]+)(?::|%3A)")
NOT_PAGES = ("/static/", "/ws/")


def secretive(is_guest=False):
    nickname = f"{SECRET_NAME} Jr" if is_guest else ""
    return Person(SECRET_NAME, id=SECRET_ID, is_guest=is_guest, nickname=nickname)


def crawl(visitor, *starts):
    """The text at every address that can be reached from `starts`, with its tokens decoded."""
    pages, waiting = {}, {"/", *starts}
    while waiting:
        path = waiting.pop()
        response = visitor.get(path)
        assert response.status_code < 500, path
        text = f'{text_of(response)} "{response.get("Location", "")}"'
        tokens = (base64.urlsafe_b64decode(f"{each}==").decode() for each in TOKEN.findall(text))
        pages[path] = " ".join([text, *tokens])
        for found in ADDRESS.findall(text):
            link = urljoin(path, html.unescape(found)).removeprefix("http://testserver")
            # Signing in leads back to every page, and from there to signing in.
            if link not in pages and not link.startswith(NOT_PAGES) and "next=" not in link:
                waiting.add(link)
    return pages


def table_pages(*tables):
    """Scripts fetch the last three."""
    parts = ("", "after/?match=1", "whereabouts/", "notices/")
    return [f"/t/{series.pk}/{part}" for series in tables for part in parts]


def leaks(pages):
    secret = re.compile(f"{SECRET_NAME}|{SECRET_ID}|{SECRET_ID:x}", re.IGNORECASE)
    return sorted(path for path, text in pages.items() if secret.search(text))


@pytest.mark.parametrize("is_guest", [False, True], ids=["accounts", "guests"])
def test_no_page_or_download_names_the_account(is_guest):
    mia, hidden = Person("mia", is_guest=is_guest), secretive(is_guest)
    finished = played_in_room(mia, hidden, 0, 0, then=c.Resign(1))
    match = Match.objects.get()
    hidden.post(f"/history/{match.pk}/1/share/")
    mia.post(f"/history/{match.pk}/2/share/")
    unplayed = no_show(hidden, mia, ALIASES[::-1])
    going = played_in_room(mia, hidden, 1)
    starts = table_pages(finished, unplayed, going, arrange(mia, hidden))

    before = crawl(mia, *starts)
    for path in before:
        if re.fullmatch("/players/[^/]+/", path):
            for action in ("request", "report", "block"):
                before[path] += mia.post(f"{path}{action}/", follow=True).text
    after = crawl(mia, *starts)

    assert leaks(before) == leaks(after) == []
    list_page = "/players/" if is_guest else "/friends/"
    assert "Unblock" in after[list_page]
    for path in (
        list_page,
        "/history/export.csv",
        "/history/export.json",
        f"/history/{match.pk}/1/",
    ):
        assert "Pickle" in after[path], path
    assert any(path.startswith("/replay/") for path in after)
    assert is_guest or "Pickle" in after["/accounts/data.json"]


def test_a_shared_replay_shows_a_stranger_only_aliases(mia):
    hidden = secretive()
    round_ = played_in_room(mia, hidden, 0).matches.get().rounds.get()
    hidden.post(f"{round_.get_absolute_url()}share/")
    link = round_.links.get().get_absolute_url()

    pages = crawl(Client(), link)

    assert "Pickle" in pages[link]
    assert leaks(pages) == []


def test_the_crawl_finds_the_name_after_an_ordinary_match(mia):
    played(mia, secretive(), then=c.Resign(1))

    assert {"/friends/", "/profile/", "/history/export.csv", "/history/export.xlsx"} <= set(
        leaks(crawl(mia))
    )
