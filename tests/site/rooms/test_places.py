"""Who stands on the podium, and what is announced, on a phone and on the big screen alike."""

import re

import pytest
from django.test import Client

from games.results import ratings
from games.table.results import ClosedBy, Ending
from lobby.models import Block
from tests.site.conftest import without_name_tags

pytestmark = pytest.mark.slow


def places(evening):
    return {line["name"]: line["place"] for line in evening.state()["standings"]}


def ceremony(evening):
    """The headline, and each step's place and names."""
    pages = [evening.host.get(evening.path), evening.host.get(evening.path + "results/1/")]
    seen = []
    for page in map(without_name_tags, [*pages, Client().get(evening.path + "screen/")]):
        steps = re.findall(r'<li value="(\d)">(.*?)</li>', page, re.DOTALL)
        podium = {
            int(place): {*re.findall(r'person">(?:<img[^>]*> )?(\w+)<', html)}
            for place, html in steps
        }
        seen.append((re.search(r'winner">([^<]*)</h2>', page)[1], podium))
    assert seen == [seen[0]] * 3
    return seen[0]


def test_the_two_who_lose_the_semi_finals_share_third_place(open_room):
    evening = open_room("Ann Bob Cy Di", format="knockout").start()
    losers = {max(table.names) for table in evening.tables}

    evening.play_out()

    (second,) = {"Bob", "Cy", "Di"} - losers
    assert ceremony(evening) == ("Ann wins!", {1: {"Ann"}, 2: {second}, 3: losers})
    assert "You share place 3 of 4" in evening.page(min(losers))


@pytest.mark.parametrize("how", ["no-show", "removed", "left"])
def test_whoever_does_not_play_a_semi_final_is_behind_whoever_loses_one(open_room, how):
    evening = open_room("Ann Bob Cy Di", format="knockout").start()
    (winner, loser), (_, absent) = (table.names for table in evening.tables)
    evening.win(winner)

    if how == "no-show":
        evening.forfeit(absent)
    else:
        evening.do_to(absent, "remove") if how == "removed" else evening.do("leave", absent)
    evening.play_out()

    assert (places(evening)[loser], places(evening)[absent]) == (3, 4)
    assert ceremony(evening)[1][3] == {loser}


def test_a_no_show_is_last_in_an_arena(open_room):
    evening = open_room("Ann Bob Cy Di", format="arena", minutes=1).start()
    (winner, loser), (_, absent) = (table.names for table in evening.tables)

    evening.win(winner)
    evening.forfeit(absent)
    evening.wait(63, step=3)

    assert (places(evening)[loser], places(evening)[absent]) == (3, 4)


def test_players_who_are_level_on_everything_share_the_win(open_room):
    evening = open_room("Ann Bob", rounds=6).start()

    evening.end(evening.tables[0], None, Ending.PLAYED)

    assert ceremony(evening) == ("First place is shared!", {1: {"Ann", "Bob"}})


@pytest.fixture
def final(open_room):
    evening = open_room("Ann Bob Cy Di", format="knockout").start()
    for table in evening.tables:
        evening.win(table.names[0])
    return evening


@pytest.mark.parametrize("how", ["neither came", "block", "void"])
def test_a_final_that_nobody_won_has_no_champion(final, how):
    (table,) = final.tables
    if how == "block":
        Block.objects.create(blocker=table.player_0, blocked=table.player_1)
    elif how == "void":
        ratings.void(final.win(table.names[0]))
    else:
        final.close(table, ClosedBy.IDLE)
    final.wait(4)

    assert ceremony(final) == ("Nobody won the final", {})
    assert [places(final)[name] for name in table.names] == [2, 2]


def test_a_final_that_one_came_to_is_won_by_walkover(final):
    present, absent = final.tables[0].names

    final.forfeit(absent)

    assert ceremony(final)[0] == f"{present} wins by walkover"


def test_a_knockout_that_is_ended_early_has_no_podium(final):
    final.do("end")

    assert ceremony(final) == ("It was ended early", {})


@pytest.mark.parametrize("kind", ["round_robin", "arena"])
def test_an_early_end_announces_no_winner(open_room, kind):
    evening = open_room("Ann Bob Cy", format=kind).start()
    winner, loser = evening.tables[0].names
    evening.win(winner)

    evening.do("end")

    assert ceremony(evening) == ("It was ended early", {1: {winner}, 2: {loser}})
