"""Who is here, and game night."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.results import ratings
from groups import jobs
from lobby import notifications
from lobby.models import Block, Presence
from rooms.models import Room
from rooms.people import access
from tests.site.conftest import without_name_tags

CALL = "Game night in Class 4B!"


def come_online(user, playing=False):
    expires_at = timezone.now() + timedelta(seconds=30)
    Presence.objects.create(user=user, playing=playing, expires_at=expires_at)


def here_for(club, name):
    return [(p.name, playing) for p, playing in club[name].get(club.path).context["present"]]


def is_called(phone):
    return CALL in without_name_tags(phone.get("/alerts/"))


def past(club):
    listed = club.leader.get(club.path).context["evenings"]
    return [[str(each) for each in winners] for _, winners in listed]


def test_the_page_shows_who_is_here_but_not_across_a_block(club, outsider):
    for user in club.user("Ann"), club.user("Bob"), outsider.user:
        come_online(user)
    come_online(club.user("Cy"), playing=True)

    assert here_for(club, "Ann") == [("Bob", False), ("Cy", True)]
    assert f'"/play/challenge/{club.user("Bob").pk}/"' in club["Ann"].get(club.path).text

    Block.objects.create(blocker=club.user("Ann"), blocked=club.user("Bob"), alias="Bob")
    Block.objects.create(blocker=club.user("Ann"), blocked=club.user("Cy"), alias="Zed")
    assert here_for(club, "Ann") == here_for(club, "Bob") == [("Cy", True)]


def test_only_those_looking_are_told_and_only_of_news(club, monkeypatch):
    told, news = [], jobs.News()
    monkeypatch.setattr(jobs, "PAGES_A_SECOND", float("inf"))
    club["Ann"].get(club.path)
    club["Bob"].get("/")
    news.tell()

    def hears(change):
        change()
        with monkeypatch.context() as patch:
            patch.setattr(notifications, "tell", lambda *user_ids: told.extend(user_ids))
            told.clear()
            news.tell()
        return told

    assert hears(lambda: None) == []
    assert hears(lambda: come_online(club.user("Cy"))) == [club.user("Ann").pk]
    assert hears(lambda: club.beat("Bob", "Cy")) == [club.user("Ann").pk]
    assert hears(lambda: club.wait(minutes=1)) == []


def test_game_night_calls_everyone_and_one_tap_joins_under_their_own_name(club, outsider):
    ann, bob, cy = club["Ann"], club["Bob"], club["Cy"]
    at_a_table = cy.post("/play/bot/").url

    evening = club.night()

    assert [*map(is_called, (ann, bob, club.leader, outsider))] == [True, True, False, False]
    assert "Join game night in" in ann.get("/").text
    assert "Game night is on" in cy.get(at_a_table + "notices/").text
    club.do("night/join", by=ann)
    club.do("night/not-now", by=bob)
    evening.join("Zed", cy)
    evening.join("Zed", cy)
    assert not any(map(is_called, (ann, bob, cy)))
    assert [
        each["name"] for each in evening.host.get(evening.path + "state.json").json()["standings"]
    ] == ["Ann", "Cy"]

    assert club.do("night").url == evening.path
    assert [*map(is_called, (ann, bob))] == [False, True]
    assert Room.objects.count() == 1


def test_a_child_cannot_open_one_but_any_other_member_can(club, mia):
    assert club.do("night", by=club["Ann"]).status_code == 409

    room = club.do("night", by=club.join(mia)).url

    assert club.do("night", by=club["Ann"]).url == room


def test_the_next_one_has_the_last_settings_even_weeks_later(club):
    first = club.night("Ann Bob")
    first.do("terms", format="knockout", rounds=3, jokers="on", even_up="on")
    first.start().win("Ann")
    club.wait(days=13)

    second = club.night()

    assert second.code != first.code
    last = second.room.tournaments.get()
    assert (last.format, last.best_of, last.jokers, last.even_up) == ("knockout", 3, True, True)


def test_a_class_begins_with_an_arena(start_group):
    club = start_group(" ".join(f"Kid{n}" for n in range(11)))

    assert club.night().room.tournaments.get().format == "arena"


@pytest.mark.parametrize("is_private", [False, True])
def test_a_stranger_with_the_rooms_code_sees_and_does_nothing(club, outsider, settings, is_private):
    settings.SPEED_PRIVATE = is_private
    evening = club.night("Ann Bob").start()
    table = evening.tables[0].get_absolute_url()

    for phone in outsider, Client():
        for path in (
            "",
            "state.json",
            "screen/",
            "results/1/",
            "results/1/standings.csv",
            "players/",
        ):
            seen = phone.get(evening.path + path).getvalue().decode()
            assert "Ann" not in seen, path
            assert "Class 4B" not in seen, path
        assert phone.post(evening.path + "join/", {"nickname": "Zed"}).status_code == 403
        assert phone.get(table + "watch/").status_code == 403


def test_the_big_screen_takes_the_hosts_key_and_shows_the_season_beside_the_evening(club):
    club.do("seasons", name="Spring term", first_day="2027-03-01", last_day="2027-06-30")
    club.beat("Cy", "Ann")
    evening, tv = club.night("Ann Bob").start(), Client()
    evening.win("Bob")
    key = access.tv_key(evening.room)
    assert key in evening.page()

    page = tv.get(evening.path + "screen/", {"key": key}, follow=True).text

    evening_part, _, season_part = page.partition('id="season"')
    assert "Spring term" in season_part
    assert "Cy" in season_part
    assert "Cy" not in evening_part


def test_a_member_removed_in_mid_match_forfeits_it_and_is_out_of_the_room(club):
    evening = club.night("Ann Bob Cy").start()
    table = evening.tables[0]
    evening.deal(table)
    loser, winner = table.names
    club[loser].get(evening.path + "screen/")

    club.do_to(loser, "remove")
    evening.obey_orders()

    assert {each["name"]: each["points"] for each in evening.state(winner)["standings"]}[
        winner
    ] == 2
    assert club.points() == {}
    for path in "state.json", "screen/":
        assert club[loser].get(evening.path + path).status_code == 403
    assert club[loser].post(evening.path + "join/").status_code == 403


@pytest.mark.parametrize("is_removed", [True, False])
def test_a_leader_takes_over_from_a_host_whose_screens_then_go_off(club, mia, is_removed):
    room, tv = club.do("night", by=club.join(mia)).url, Client()
    assert (
        tv.get(
            room + "screen/", {"key": access.tv_key(Room.objects.get())}, follow=True
        ).status_code
        == 200
    )
    club.do("night", by=club["Ann"], take_over="")
    club.do("night")
    assert Room.objects.get().host == mia.user

    if is_removed:
        club.do_to("mia", "remove")
    assert club.do("night", **{} if is_removed else {"take_over": ""}).url == room

    assert mia.post(room + "start/").status_code == tv.get(room + "screen/").status_code == 403
    assert Room.objects.get().host == club.leader.user
    assert "Join game night" not in club.leader.get("/").text


def test_past_evenings_are_listed_by_date_and_winner_for_every_member(club):
    first = club.night("Ann Bob").start()
    match = first.win("Bob")
    club.wait(days=3)
    club.night()  # Nobody came.
    club.wait(days=4)
    club.night("Ann Bob").start().play_out()

    assert past(club) == [["Ann"], ["Bob"]]
    assert "2 Mar 2027 · Round robin" in club["Cy"].get(club.path + "evenings/").text
    assert "Bob" in club["Cy"].get(first.path + "results/1/").text

    ratings.void(match)
    assert past(club) == [["Ann"], []]
