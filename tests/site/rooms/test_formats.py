from itertools import combinations

import pytest

from games.table.results import Ending
from rooms.models import Pairing
from tests.site.conftest import played, without_name_tags

FIVE = "Ann Bob Cy Di Ed"


@pytest.mark.slow
def test_a_family_of_five_all_meet_once_and_the_odd_one_out_watches(open_room):
    evening = open_room(FIVE).start()
    (idle,) = [name for name in FIVE.split() if not evening.state(name)["table"]]
    assert "<table-tile" in evening.page(idle)

    met = evening.play_out()

    assert sorted(met) == [" ".join(pair) for pair in combinations(FIVE.split(), 2)]
    assert evening.state()["standings"][:2] == [
        {"place": 1, "name": "Ann", "played": 4, "won": 4, "points": 8},
        {"place": 2, "name": "Bob", "played": 4, "won": 3, "points": 6},
    ]
    page = without_name_tags(evening.phones["Cy"].get(evening.path))
    assert "Ann wins!" in page
    assert "Your place: 3 of 5" in page
    assert "Ties go by" in page


def test_a_pair_starts_as_soon_as_both_are_free(open_room):
    evening = open_room(FIVE).start()
    slow, quick = evening.tables

    evening.win(quick.names[0])

    assert slow in evening.tables
    assert len(evening.tables) == 2


def test_the_room_says_who_is_next_and_where(open_room):
    evening = open_room("Ann Bob").start()
    path = evening.tables[0].get_absolute_url()

    page = without_name_tags(evening.phones["Ann"].get(evening.path))

    assert evening.state("Ann")["table"] == path
    assert "Next: Bob" in page
    assert path in page


def test_nobody_is_sent_back_to_a_match_that_is_over_but_not_yet_scored(open_room):
    evening = open_room("Ann Bob").start()

    evening.win("Ann", tell=False)

    assert evening.state("Ann")["table"] is None


def test_a_draw_is_a_point_each(open_room):
    evening = open_room("Ann Bob", rounds=6).start()

    evening.end(evening.tables[0], None, Ending.PLAYED)

    assert evening.points == {"Ann": 1, "Bob": 1}


@pytest.mark.slow
def test_an_arena_pairs_the_free_within_three_seconds_winner_with_winner(open_room):
    evening = open_room("Ann Bob Cy Di Ed Flo", format="arena").start()
    winners = sorted(table.names[0] for table in evening.tables[:2])
    for name in winners:
        evening.win(name)

    evening.wait(2.5, step=0.5)

    assert len(evening.tables) == 3
    assert " ".join(winners) in evening.pairs


@pytest.mark.slow
def test_two_who_have_just_met_in_an_arena_wait_for_another_table_to_finish(open_room):
    evening = open_room("Ann Bob Cy Di", format="arena").start()
    quick, slow = evening.tables
    evening.deal(slow)
    evening.win(quick.names[0])

    evening.wait(30, step=3)
    assert evening.tables == [slow]

    evening.win(slow.names[0])
    assert evening.opponent_of(quick.names[0]) == slow.names[0]


def test_in_an_arena_the_odd_one_out_plays_next(open_room):
    evening = open_room("Ann Bob Cy", format="arena").start()
    for _ in range(4):
        (table,) = evening.tables
        (idle,) = {"Ann", "Bob", "Cy"} - {*table.names}

        evening.win(table.names[0])

        assert evening.table_of(idle)


def test_two_alone_in_an_arena_play_each_other_again(open_room):
    evening = open_room("Ann Bob", format="arena").start()

    evening.win("Ann")

    assert evening.pairs == {"Ann Bob"}


@pytest.mark.slow
def test_at_the_bell_a_dealt_match_counts_and_one_not_yet_dealt_is_called_off(open_room):
    evening = open_room("Ann Bob Cy Di", format="arena", minutes=1).start()
    dealt, undealt = evening.tables
    evening.deal(dealt)
    evening.asleep.add("host")

    evening.wait(63, step=3)

    assert (evening.phase, evening.tables) == ("running", [dealt])
    assert "The last matches are finishing" in evening.page(undealt.names[0])
    evening.win(dealt.names[1])
    assert evening.phase == "finished"
    assert evening.state()["standings"][0]["name"] == dealt.names[1]
    assert sum(evening.points.values()) == 2


@pytest.mark.slow
def test_a_knockout_of_five_has_four_matches_and_one_winner(open_room):
    evening = open_room(FIVE, format="knockout").start()
    assert "Straight through:" in evening.page()

    assert len(evening.play_out()) == 4

    assert evening.phase == "finished"
    assert next(iter(evening.points)) == "Ann"


def test_a_knockouts_match_cannot_be_drawn(open_room):
    evening = open_room("Ann Bob", format="knockout", rounds=6)
    rules = evening.page("Ann")

    assert evening.start().tables[0].decider
    assert '<span data-rule="decider">' in rules


@pytest.mark.slow
def test_play_again_keeps_everyone_and_a_final_gives_its_bye_to_the_last_winner(open_room):
    evening = open_room("Ann Bob Cy").start()
    evening.play_out()

    evening.do("again")
    evening.do("again")
    assert (evening.phase, evening.points) == ("gathering", {"Ann": 0, "Bob": 0, "Cy": 0})
    evening.do("terms", format="knockout")

    assert evening.start().pairs == {"Bob Cy"}
    assert evening.room.tournaments.count() == 2
    assert f"{evening.path}results/1/" in evening.page("Cy")
    assert "Ann wins!" in without_name_tags(evening.host.get(evening.path + "results/1/"))


@pytest.mark.parametrize("even_up", ["on", ""])
def test_even_it_up_uses_how_the_two_have_played_before_and_tells_both(
    open_room, mia, leo, even_up
):
    played(mia, leo, 0, 0, 0, 0)
    evening = open_room(even_up=even_up)
    evening.join("Ann", mia)
    evening.join("Bob", leo)

    (table,) = evening.start().tables

    shares = dict(zip(table.names, table.options.shares, strict=True))
    assert (shares["Ann"] > shares["Bob"]) == bool(even_up)
    assert ("Head start for you" in evening.page("Bob")) == bool(even_up)
    assert ("Head start for Bob" in without_name_tags(mia.get(evening.path))) == bool(even_up)


def test_even_it_up_learns_from_matches_against_others(open_room):
    evening = open_room("Ann Bob Cy", even_up="on").start()
    (first,) = evening.tables
    evening.win(first.names[0])
    (second,) = evening.tables
    (stayed,) = {*first.names} & {*second.names}

    shares = dict(zip(second.names, second.options.shares, strict=True))

    assert first.handicap == 0
    assert shares[stayed] > 20 if stayed == first.names[0] else shares[stayed] < 20


def test_a_chosen_head_start_is_for_the_hosts_own_matches(open_room):
    evening = open_room("Bob Cy Di", handicap=5)
    evening.join("Mum", evening.host)

    evening.start()

    assert {table.names[0] == "Mum": table.handicap for table in evening.tables} == {
        True: 5,
        False: 0,
    }
    assert Pairing.objects.count() == 2
