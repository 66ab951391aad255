import io
import re
from itertools import pairwise

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from games.models import Match, Rating, Round, Series
from games.results import ratings
from games.rules.log import replay
from games.rules.score import is_over, leader, tally
from groups.models import Group
from lobby.models import Friendship, Invite, User
from practice.daily import results
from practice.models import DailyDeal, Run
from rooms.models import Room
from stats.demo import rounds, site
from stats.models import Bucket, Player, PlayerDay
from stats.summaries import day_cache
from tests.site.admin.figures import PAGES, counts_linked, downloaded, rows_listed
from tests.site.conftest import befriend, played

pytestmark = pytest.mark.slow


@pytest.fixture
def every_kind(monkeypatch):
    """Even on a small site."""
    monkeypatch.setattr(
        site,
        "IN_A_THOUSAND",
        dict.fromkeys(site.Visit, 60) | {site.Visit.TABLE: 500, site.Visit.DAILY_DEAL: 200},
    )
    monkeypatch.setattr(rounds, "POOL", 1)


def demo_data(*flags):
    printed = io.StringIO()
    call_command("demo_data", *flags, stdout=printed)
    return printed.getvalue()


def test_simulated_play_keeps_the_rules_and_every_log_replays_to_its_result(monkeypatch, capsys):
    monkeypatch.setattr(rounds, "POOL", 3)  # So that some rounds are used again.
    assert "added: 120." in demo_data("--matches", "120", "--seed", "1")
    assert "120/120" in capsys.readouterr().err

    for round_ in Round.objects.select_related("match__series"):
        log = round_.read_log()
        *_, (last, cards) = replay(log)
        assert (cards.winner, cards.left) == (round_.winner, round_.result.left)
        assert (cards.flips, last.at) == (round_.flips, round_.duration_ms)
        assert (len(log.races), log.shares) == (round_.races, round_.match.series.options.shares)
        assert all(one.at <= next_.at for one, next_ in pairwise(log.entries))
    for match in Match.objects.select_related("series").prefetch_related("rounds"):
        winners, options = [round_.winner for round_ in match.rounds.all()], match.series.options
        assert match.score == tally(winners)
        assert not any(is_over(tally(winners[:n]), options) for n in range(len(winners)))
        assert is_over(match.score, options) == (match.ending == "played")
        assert match.ending != "played" or match.winner == leader(match.score)
        assert match.started_at < match.ended_at < timezone.now()

    assert Match.objects.count() == 120
    assert Series.objects.values("bot_level").distinct().count() == 5
    assert Round.objects.filter(races__gt=0).exists()
    assert Friendship.objects.exists()
    assert not Series.objects.open().exists()
    assert day_cache.stale_batches() == []


def test_ratings_are_those_that_the_site_itself_would_give():
    demo_data("--matches", "60", "--seed", "1")
    columns = Rating.objects.order_by("pk").values_list("match", "player", "mu", "sigma", "matches")
    given = set(columns)

    Rating.objects.all().delete()
    for match in Match.objects.order_by("ended_at"):
        ratings.rate(match)

    assert set(columns.all()) == given != set()


def test_simulated_players_are_marked_and_out_of_real_players_reach(mia):
    demo_data("--matches", "20", "--seed", "2")
    simulated = User.objects.exclude(pk=mia.user.pk)

    for user in simulated:
        assert (user.is_simulated, user.has_usable_password()) == (True, False)
        assert user.username.endswith(" (simulated)")
    asked = mia.post("/friends/request/", {"name": simulated.filter(is_guest=False)[0].username})
    assert "Nobody has that name." in asked.text
    assert (Invite.objects.exists(), Invite.objects.open().exists()) == (True, False)


def test_it_runs_twice_with_one_seed_and_removes_exactly_what_it_made(every_kind, mia, leo):
    def everything():
        models = [User, Friendship, Invite, Series, Match, Round, Rating, Room, Group, Run]
        return [list(model.objects.order_by("pk").values()) for model in models]

    befriend(mia, leo)
    mia.post("/play/friend/")
    played(mia, leo, 0, 0, 0, 0)
    before = everything()

    for _ in range(2):
        demo_data("--matches", "40", "--seed", "3")
    made = Round.objects.filter(match__series__simulated=True).order_by("pk")
    logs = list(made.values_list("log", flat=True))
    assert logs[: len(logs) // 2] == logs[len(logs) // 2 :] != []

    assert "removed: 80." in demo_data("--remove")
    assert everything() == before
    assert not any(
        model.objects.filter(simulated=True).exists() for model in (Bucket, PlayerDay, Player)
    )
    assert not DailyDeal.objects.filter(day__lt=timezone.now().date()).exists()
    assert "removed: 0." in demo_data("--remove")


def test_every_page_has_something_to_show_and_agrees_with_its_lists(every_kind, boss):
    demo_data("--matches", "150", "--seed", "1")
    pages = [boss.get(f"{page}?start=") for page in PAGES]

    assert all(tile.now.value for tile in pages[0].context["overview"].tiles)
    sat, *_, came_back, _ = downloaded(boss, PAGES[1], "where-newcomers-drop-out", start="")
    assert " 0" not in sat
    assert 0 < int(came_back.split()[4]) < int(sat.split()[2])
    counts = {url: n for page in pages for url, n in counts_linked(page).items()}
    one_of_each = {re.search("figure=[a-z_]+", url)[0]: url for url in counts}.values()
    assert [url for url in one_of_each if rows_listed(boss, url) != counts[url]] == []
    for path in (
        f"{Room.objects.first().get_absolute_url()}results/1/",
        Group.objects.first().get_absolute_url(),
    ):
        assert boss.get(path).status_code == 200


def test_simulated_runs_take_no_place_from_a_real_player(every_kind, mia):
    demo_data("--matches", "20", "--seed", "1")
    deal, series = Run.objects.on_the_board().first().deal, Series.objects.create(solo=True)

    own = Run.objects.create(series=series, player=mia.user, deal=deal, counts=True, ms=10**7)

    assert results.standing(own) is None


def test_one_match_is_enough():
    demo_data("--matches", " 1 ")

    assert Match.objects.count() == 1


@pytest.mark.parametrize("count", ["0", "-5", "many", "1.5", "", "1000001"])
def test_a_bad_number_of_matches_is_explained(count):
    with pytest.raises(CommandError, match="must be a whole number from 1 to 1,000,000"):
        demo_data(f"--matches={count}")


@pytest.mark.parametrize("flag", ["--matches", "--seed"])
def test_remove_does_not_pretend_to_take_only_some(flag):
    with pytest.raises(CommandError, match=flag):
        demo_data("--remove", flag, "5")
