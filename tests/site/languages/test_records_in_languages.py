"""History, stats and replays follow the reader's language. Exports and the admin do not."""

import pytest
from django.urls import reverse
from django.utils import translation
from django.utils.html import escape

from games.models import Match
from games.replays import captions
from games.rules.log import Beaten, Played
from games.templatetags.games import seconds
from tests.site.conftest import Person, download, played, without_name_tags

GERMAN = {"accept-language": "de"}
WIN = (0, 0, 0, 0)


def in_german(message):
    with translation.override("de"):
        return translation.gettext(message)


@pytest.fixture
def nameless(mia, leo):
    """Mia has beaten a bot, and someone whose account is gone."""
    played(mia, "gentle", *WIN)
    played(mia, leo, *WIN)
    leo.user.delete()


def test_pages_name_bots_and_former_players_in_the_readers_language(nameless, mia):
    page = mia.get("/history/", headers=GERMAN).text

    assert escape(in_german("Gentle bot")) in page
    assert escape(in_german("Former player")) in page
    assert 'class="badge good"' in page
    assert '<option value="gentle"' in page


@pytest.mark.parametrize("route", ["export_csv", "export_json", "account_data"])
def test_a_download_is_the_same_in_every_language(nameless, mia, route):
    english = download(mia, reverse(route))
    mia.cookies["speed_language"] = "de"

    assert download(mia, reverse(route)) == english
    assert "Gentle bot" in english
    assert "Former player" in english


def test_the_admin_and_logs_name_them_in_english(nameless):
    boss = Person("boss", is_staff=True, is_superuser=True)
    page = without_name_tags(boss.get("/admin/games/match/", headers=GERMAN))
    with translation.override("de"):
        logged = [str(match) for match in Match.objects.order_by("pk")]

    assert logged == ["mia v Gentle bot, match 1", "mia v Former player, match 1"]
    assert all(line in page for line in logged)


def test_seconds_take_the_locales_decimal_mark():
    assert seconds(-1_237) == "1.24\N{NO-BREAK SPACE}s"
    with translation.override("de"):
        assert seconds(-1_237).startswith("1,24")


def test_a_replay_changes_only_its_words(mia, leo):
    played(mia, leo, *WIN)
    url = Match.objects.get().rounds.first().get_absolute_url()
    english = mia.get(url).context["replay_data"]
    response = mia.get(url, headers=GERMAN)
    german = response.context["replay_data"]

    assert german["frames"][0]["caption"] == in_german("The deal")
    assert f'max="{english["duration"]}"' in response.text
    for ours, theirs in zip(english["frames"], german["frames"], strict=True):
        assert ours | {"caption": ""} == theirs | {"caption": ""}


def test_nobody_is_said_to_be_beaten_by_nothing():
    race = Beaten(0, seat=1, card="9C", pile=0, margin=0)

    assert captions.step(race, None, ("mia", "leo")) == "leo is beaten by <1 ms"


def test_every_card_has_its_own_sentence():
    said = {
        card: captions.step(Played(0, 0, card, pile=0, stamp=0), None, ("mia", "leo"))
        for card in (rank + suit for rank in "A23456789TJQK" for suit in "CDHS")
    }

    assert len(set(said.values())) == 52
    assert said["TH"] == "mia plays the 10 of hearts"
    assert said["QS"] == "mia plays the queen of spades"
