"""The page of two players' matches, and the record that their table shows."""

import pytest

from games.history import pair_record
from games.history.rivalry import RUN_UP_MS
from games.live.running_record import RunningRecord
from games.models import Match, Round, Series
from games.results import ratings, records
from games.rules.ruleset import Ruleset
from games.rules.score import Options
from games.series.opening import open_table
from games.table import commands as c
from games.table.state import Phase
from games.table.terms import Level, Terms
from tests.site.conftest import played, without_name_tags
from tests.support.positions import HandDriven

ONE = Ruleset(1)
DRAW = (0, 1) * 3


def page_of(reader, other):
    return reader.get(f"/history/opponents/{other.user.pk}/")


def test_the_story_is_told_from_the_readers_side_whichever_seat_they_had(mia, leo):
    for host, other, winner in [(mia, leo, 0), (leo, mia, 1), (mia, leo, 0)]:
        played(host, other, winner, rules=ONE)
    played(mia, leo, *DRAW)
    played(leo, mia, 0, rules=ONE)
    last, _ = played(mia, leo, 1, rules=ONE)

    hers, his = page_of(mia, leo), page_of(leo, mia)

    story = hers.context["story"]
    assert [result.won for result in story.form] == [True, True, True, None, False, False]
    assert (story.best_streaks, his.context["story"].best_streaks) == ((3, 2), (2, 3))
    assert (story.last_table, story.closest_match.side.score) == (last.pk, (3, 3))
    assert "Won 3, lost 2, drew 1" in hers.text
    assert "leo has won the last 2 matches." in without_name_tags(hers)
    assert "You have won the last 2 matches." in his.text
    assert mia.get(story.closest_match.last_round.get_absolute_url()).status_code == 200


def test_of_equal_scores_the_closest_match_is_the_one_with_fewest_cards_left(mia, leo):
    tables = [played(mia, leo, 0, rules=ONE)[0] for _ in range(3)]
    played(mia, leo, 0, 1, then=c.Resign(0))
    for table, left in zip(tables, (9, 2, 5), strict=True):
        Round.objects.filter(match__series=table).update(left_1=left)

    closest = page_of(mia, leo).context["story"].closest_match

    assert (closest.side.match.series, closest.cards_left) == (tables[1], 2)


def test_the_closest_race_opens_its_replay_just_before_it(mia, leo):
    for margin in (40, 7, 90):
        table, _ = played(leo, mia, 0, rules=ONE)
        round_ = Round.objects.get(match__series=table)
        round_.log["entries"].append(["beaten", 9_000, 1, "7H", 0, margin])
        round_.closest_ms = margin
        round_.save()

    hers, his = (page_of(*pair).context["story"].closest_race for pair in [(mia, leo), (leo, mia)])

    replay = Round.objects.get(closest_ms=7).get_absolute_url()
    assert (hers.ms, hers.won, his.won) == (7, False, True)
    assert hers.url == f"{replay}?at={9_000 - RUN_UP_MS}"


def test_the_head_start_is_followed_from_its_first_use(mia, leo):
    for host, other, handicap in [(mia, leo, 0), (mia, leo, 8), (leo, mia, -8), (leo, mia, -3)]:
        played(host, other, 0, rules=ONE, handicap=handicap)

    page = page_of(mia, leo)

    steps = page.context["story"].head_starts
    assert [(step.cards, step.matches) for step in steps] == [(8, 2), (3, 1)]
    assert "It has shrunk by 5 cards." in page.text
    assert "Head start for leo: 3 cards" in without_name_tags(page)
    assert "Head start for you: 8 cards" in page_of(leo, mia).text
    played(leo, mia, 0, rules=ONE, handicap=2)
    assert "It has changed sides." in page_of(mia, leo).text


def test_only_a_match_that_counts_under_real_names_makes_a_page(mia, leo, outsider):
    played(mia, leo, 0, rules=ONE)
    in_room, _ = played(mia, outsider, 0, rules=ONE)
    Series.objects.filter(pk=in_room.pk).update(uses_aliases=True, alias_0="Fox", alias_1="Owl")
    played(mia, "quick", 0, rules=ONE)
    assert page_of(mia, leo).status_code == mia.get("/history/opponents/quick/").status_code == 200

    ratings.void(Match.objects.get(series__player_1=leo.user))

    for who in (leo.user.pk, outsider.user.pk, mia.user.pk, "fierce", "-1", 10**30):
        assert mia.get(f"/history/opponents/{who}/").status_code == 404


def record_at(series, table):
    return RunningRecord(pair_record.read(Series.objects.get(pk=series.pk))).at(table)


def test_a_new_table_starts_from_the_pairs_record_by_its_own_seats(mia, leo, outsider):
    played(mia, leo, 0, rules=ONE)
    played(leo, mia, 1, 1, rules=Ruleset(3, jokers=True))
    played(leo, mia, 0, rules=ONE, handicap=4)
    played(mia, leo, *DRAW)
    played(mia, leo, then=c.Close())
    played(mia, outsider, 0, rules=ONE)
    table = HandDriven.playing().table

    assert record_at(open_table(mia.user.pk, leo.user.pk), table) == (2, 1, 1)
    assert record_at(open_table(leo.user.pk, mia.user.pk), table) == (1, 2, 1)


def test_a_match_counts_once_before_and_after_it_is_saved_and_not_once_void(mia, leo):
    series = open_table(mia.user.pk, leo.user.pk, Options(rules=ONE))
    game = HandDriven.playing(rules=ONE).win_rounds(1)
    running = RunningRecord(pair_record.read(series))
    seen = [running.at(game.table)]
    for change in (
        lambda: records.save(series.pk, game.table.unsaved),
        lambda: ratings.void(Match.objects.get()),
    ):
        change()
        running.saved = pair_record.read(series)
        seen.append(running.at(game.table))

    assert seen == [(0, 1, 0), (0, 1, 0), (0, 0, 0)]


def test_a_bots_record_is_that_of_the_level_in_the_seat(mia):
    played(mia, "fierce", 1, rules=ONE)
    series, game = played(mia, "casual", 0, rules=ONE)
    game.table = game.table.with_seat(1, bot=Level.CASUAL)
    assert record_at(series, game.table) == (1, 0, 0)

    game.do(c.Rematch(0, Terms(level=Level.FIERCE)))
    game.wait_for(Phase.COUNTDOWN)

    assert record_at(series, game.table) == (0, 1, 0)


@pytest.mark.parametrize("kind", [{"uses_aliases": True}, {"solo": True, "player_1": None}])
def test_an_alias_and_a_time_trial_have_no_record(mia, leo, kind):
    played(mia, leo, 0, rules=ONE)
    series, game = played(mia, leo, 0, rules=ONE)
    Series.objects.filter(pk=series.pk).update(**kind)

    assert record_at(series, game.table) is None
