"""The match page and the replay."""

import re

import pytest

from games.bidi import mark
from games.models import Match, Round
from games.replays.replays import cards_left_chart
from games.results import ratings, records
from games.table import commands as c
from tests.site.conftest import Person, played


@pytest.fixture
def game(mia, leo):
    """Two rounds are finished and the third is in play."""
    _, game = played(mia, leo, 1, 0)
    game.wait(10_000)
    return game


def test_only_the_two_players_and_staff_open_a_match_and_its_replays(
    game, mia, leo, outsider, client
):
    readers = (mia, leo, Person("boss", is_staff=True), outsider, client)

    for page in (Match.objects.get(), Round.objects.first()):
        statuses = [each.get(page.get_absolute_url()).status_code for each in readers]
        assert statuses == [200, 200, 200, 404, 404]


def test_a_visitor_is_offered_sign_in_whether_or_not_the_match_exists(game, client):
    for path in (Match.objects.get().get_absolute_url(), Round.objects.first().get_absolute_url()):
        missing = path.replace("/history/", "/history/99")
        page = client.get(path).text

        assert f'href="/accounts/login/?next={path}"' in page
        assert client.get(missing).text.replace(missing, path) == page


def test_the_chart_ends_with_the_last_card_though_it_landed_after_its_tap(game):
    round_ = Round.objects.get(number=2)
    round_.duration_ms -= 35

    line = cards_left_chart(round_, 0).series["mia"]

    assert line[-1] == (max(seconds for seconds, _ in line), 0)


def test_the_round_in_play_has_no_replay(game, mia):
    assert game.view().round == 3
    assert mia.get(f"{Match.objects.get().get_absolute_url()}3/").status_code == 404


def test_a_replay_runs_from_the_deal_to_the_saved_result_from_the_viewers_seat(game, leo):
    round_ = Round.objects.get(number=2)

    replay_data = leo.get(round_.get_absolute_url()).context["replay_data"]

    first, *_, last = replay_data["frames"]
    assert (replay_data["table"]["seat"], replay_data["table"]["score"]) == (1, (0, 1))
    assert (first["left"], first["hands"][1]) == ((20, 20), round_.read_log().deck[20:25])
    assert (last["left"], last["at"]) == (round_.result.left, round_.duration_ms)
    name, _, deed = last["caption"].partition(" ")
    assert name == mark("mia")
    assert re.fullmatch(r"plays the (\d+|ace|jack|queen|king) of [a-z]+s", deed)
    assert sum(frame["caption"] == "Flip!" for frame in replay_data["frames"]) == round_.flips


def ending(person, round_):
    """The last caption, the score and the series' score."""
    data = person.get(round_.get_absolute_url()).context["replay_data"]
    return re.sub("[\u2068\u2069]", "", data["ending"]), *data["afterwards"].values()


def test_a_replay_ends_on_the_score_after_its_round(mia, leo):
    played(mia, leo, 0, 1, 0, 0, 0)

    *_, fourth, fifth = Round.objects.all()

    assert ending(leo, fourth) == ("mia wins the round.", (3, 1), (0, 0))
    assert ending(leo, fifth) == ("mia wins the round. mia wins the match!", (4, 1), (1, 0))


def test_a_claimed_round_ends_with_the_claim(mia, leo):
    series, game = played(mia, leo)
    game.ask(1)
    game.wait(30_000)
    game.do(c.Claim(1))
    records.save(series.pk, game.table.unsaved)

    told = "mia took too long. leo wins the round by a claim."
    assert ending(mia, Round.objects.get()) == (told, (0, 1), (0, 0))


@pytest.mark.parametrize(
    ("how", "winner", "told", "series"),
    [
        ("resigned", 1, "Then mia resigned, so leo won the match.", (0, 1)),
        ("claimed", 1, "Then mia stayed away, so leo claimed the match.", (0, 1)),
        ("forfeited", 0, "Then leo forfeited, so mia won the match.", (1, 0)),
        ("abandoned", None, "The match was never finished.", (0, 0)),
        ("played", None, "The match is a draw.", (0, 0)),
    ],
)
def test_the_last_round_says_how_the_match_ended(mia, leo, how, winner, told, series):
    played(mia, leo, 1, 0, then=c.Resign(0))
    Match.objects.update(ending=how, winner=winner)

    first, last = Round.objects.all()

    assert ending(mia, first) == ("leo wins the round.", (0, 1), (0, 0))
    assert ending(mia, last) == (f"mia wins the round. {told}", (1, 1), series)


def test_a_void_match_says_so_and_leaves_the_series_alone(mia, leo):
    played(mia, leo, 0, 0, 0, 0)
    ratings.void(Match.objects.get())

    told = "mia wins the round. An admin struck this match out."
    assert ending(mia, Round.objects.last()) == (told, (4, 0), (0, 0))


def test_the_match_page_charts_both_players_cards_running_down(game, mia):
    rows = mia.get(Match.objects.get().get_absolute_url()).context["rounds"]

    assert [row["winner"] for row in rows] == ["leo", "mia"]
    row, round_ = rows[0], Round.objects.get(number=1)
    assert row["left"] == round_.left_0
    end = round_.duration_ms / 1000
    assert [(line[0], line[-1]) for line in row["chart"].series.values()] == [
        ((0, 20), (end, round_.left_0)),
        ((0, 20), (end, 0)),
    ]


def test_a_log_in_an_unknown_format_is_not_replayed_and_the_match_still_opens(game, leo):
    round_ = Round.objects.get(number=1)
    Round.objects.filter(pk=round_.pk).update(log=round_.log | {"format": 2})

    replay = leo.get(round_.get_absolute_url())

    assert (replay.status_code, "A newer version" in replay.text) == (409, True)
    assert leo.get(round_.match.get_absolute_url()).status_code == 200
