"""Nobody can have tables made without end."""

import pytest

from games.models import Series
from lobby.views import starting
from rooms.people import hosting


@pytest.fixture
def three_presses(monkeypatch):
    monkeypatch.setattr(
        hosting, "TABLES", hosting.TABLES._replace(most=3 * hosting.MIN_TABLES_COUNTED)
    )


@pytest.mark.slow
@pytest.mark.parametrize("cycle", [["end", "again", "start"], ["pause", "resume"]])
def test_start_and_resume_are_refused_in_the_end_until_some_time_has_passed(
    open_room, three_presses, cycle
):
    evening = open_room("Ann Bob", format="knockout").start()

    answers = [evening.do(action) for action in cycle * 3]

    assert [each.status_code for each in answers] == [302] * (len(answers) - 1) + [429]
    assert "Wait 10 minutes" in answers[-1].text
    assert Series.objects.count() == 3
    evening.wait(601, step=601)
    assert evening.do(cycle[-1]).status_code == 302


def test_neither_a_new_room_nor_a_new_host_starts_the_count_again(open_room, three_presses):
    evening = open_room("Ann Bob").start()
    for action in ["pause", "resume"] * 2 + ["pause"]:
        evening.do(action)

    assert open_room("Cy Di", host=evening.host).do("start").status_code == 429
    evening.do_to("Ann", "hand-over")
    assert evening.do("resume", "Ann").status_code == 429


def test_a_large_room_counts_by_its_tables(open_room, monkeypatch):
    monkeypatch.setattr(hosting, "TABLES", hosting.TABLES._replace(most=3))
    monkeypatch.setattr(hosting, "MIN_TABLES_COUNTED", 1)
    evening = open_room("Ann Bob Cy Di").start()

    evening.do("pause")

    assert evening.do("resume").status_code == 429


def test_the_switch_lifts_it(open_room, three_presses, settings):
    settings.SPEED_RATE_LIMITS = False
    evening = open_room("Ann Bob").start()

    assert {evening.do(action).status_code for action in ["pause", "resume"] * 4} == {302}


@pytest.mark.parametrize("path", ["/play/bot/", "/play/friend/", "/play/anyone/"])
def test_new_games_are_counted_by_player_and_by_address(mia, leo, monkeypatch, path):
    monkeypatch.setattr(starting, "GAMES_BY_PLAYER", starting.GAMES_BY_PLAYER._replace(most=2))
    monkeypatch.setattr(starting, "GAMES_BY_ADDRESS", starting.GAMES_BY_ADDRESS._replace(most=3))

    answers = [person.post(path).status_code for person in (mia, mia, mia, leo, leo)]

    assert answers == [302, 302, 429, 302, 429]
    assert leo.post(path, REMOTE_ADDR="192.0.2.1").status_code == 302
