"""Whom a child can and cannot meet."""

import pytest
from django.test import Client

from games.models import Series
from lobby.models import Invite
from lobby.moderation import blocks
from tests.site.conftest import PASSWORD, challenge, played, without_name_tags
from tests.site.groups.conftest import JSON, deal, finish
from tests.site.rooms.conftest import open_room  # noqa: F401


@pytest.fixture(autouse=True)
def _open_tables(settings):
    settings.SPEED_OPEN_TABLES = True


def sit_by_link(host, guest):
    """Whether they got a table."""
    made = host.post("/play/friend/")
    return made.status_code == 302 and guest.post(made.url).get("Location", "").startswith("/t/")


def test_a_child_plays_the_bots_the_daily_deal_and_their_group(club, mia):
    club.join(mia)
    ann = club["Ann"]

    assert ann.post("/play/bot/").url.startswith("/t/")
    assert ann.post("/play/daily/").url.startswith("/t/")
    assert club["Bob"].post(challenge(ann, club["Bob"]).url).url.startswith("/t/")
    assert ann.post(challenge(mia, ann).url).url.startswith("/t/")
    assert sit_by_link(club.leader, ann)


def test_a_stranger_cannot_find_ask_or_challenge_a_child(club, outsider, start_group):
    ann, zoe = club["Ann"], start_group("Zoe", leader="Park")["Zoe"]

    for name in "Ann", ann.user.username:
        assert "Nobody has that name" in outsider.post("/friends/request/", {"name": name}).text
    for stranger in outsider, zoe:
        refusal = challenge(stranger, ann)
        assert refusal.status_code == 400
        assert "Ann" not in refusal.text
        assert "Ann" not in stranger.get(f"/history/opponents/{ann.user.pk}/").text
    assert not Invite.objects.exists()


def test_a_child_cannot_reach_a_stranger(club, outsider, open_room):  # noqa: F811
    ann, room = club["Ann"], open_room("Zed")
    waiting = outsider.post("/play/anyone/").url
    friend_link = outsider.post("/friends/link/", headers=JSON).json()["url"]
    their_group = outsider.get(outsider.post("/groups/", {"name": "Mine"}).url).context["group"]

    assert not sit_by_link(outsider, ann)
    for path in "/play/friend/", "/play/anyone/", "/rooms/", waiting, their_group.link:
        assert "Ask your group’s leader" in ann.post(path).text, path  # noqa: RUF001
    assert "Zed" not in ann.get(room.path).text
    assert ann.post(room.path + "join/").status_code == 403
    assert ann.post(friend_link, follow=True).status_code == 403
    assert challenge(ann, outsider).status_code == 400
    assert not Series.objects.exists()
    assert "/play/anyone/" not in (page := ann.get("/").text)
    assert "Play a friend" not in page
    assert "/accounts/signup/" not in page


def test_nobody_can_make_a_link_to_watch_a_child(club, mia):
    club.join(mia)
    table, _ = played(mia, club.join(Client(), "Gran"), 0)
    watch = mia.post(f"/t/{table.pk}/share/").json()["url"]
    mia.post(share := f"/history/{table.matches.get().pk}/1/share/")
    replay = mia.get(share).context["link"].get_absolute_url()
    assert Client().get(watch).status_code == Client().get(replay).status_code == 200

    club.do_to("Gran", "ask")
    club.do("answer", by=club["Gran"], yes="")

    assert (Client().get(watch).status_code, Client().get(replay).status_code) == (403, 404)
    for phone in mia, club["Gran"]:
        assert phone.post(f"/t/{table.pk}/share/").status_code == 404
        assert phone.post(share).status_code == 404
        assert "Let people watch" not in phone.get(f"/t/{table.pk}/").text


def test_with_links_allowed_a_child_can_use_them_but_not_play_anyone(club, outsider, open_room):  # noqa: F811
    ann = club["Ann"]

    club.do_to("Ann", "links-on")

    assert sit_by_link(outsider, ann)
    assert sit_by_link(ann, outsider)
    assert ann.post(f"/t/{Series.objects.first().pk}/share/").json()["url"]
    assert open_room().join("Annie", ann)
    assert ann.post("/play/anyone/").status_code == 403
    assert ann.post(outsider.post("/play/anyone/").url).status_code == 403
    assert not sit_by_link(outsider, club["Bob"])


def test_stopping_links_ends_whatever_they_had_begun(club, outsider, leo, open_room):  # noqa: F811
    ann = club["Ann"]
    club.do_to("Ann", "links-on")
    earlier, link = deal(outsider.user, ann.user), ann.post("/play/friend/").url
    finish(earlier, 0)
    asked = outsider.post(f"/play/again/{earlier.pk}/").url
    assert sit_by_link(leo, ann)
    room = open_room("Zed")
    room.join("Annie", ann)
    room.start()

    club.do_to("Ann", "links-off")
    room.obey_orders()

    assert outsider.post(link).status_code == ann.post(asked).status_code == 410
    assert outsider.post(f"/play/again/{earlier.pk}/").status_code == 400
    assert ann.post(room.path + "join/").status_code == 403
    assert not Series.objects.open().exists()
    assert blocks.is_table_blocked(earlier.pk)


def test_a_member_removed_in_mid_match_plays_it_out_for_no_points_and_no_rematch(club):
    ann, bob = club["Ann"], club["Bob"]
    club.beat("Cy", "Bob")
    table, asked = deal(ann.user, bob.user), challenge(bob, club["Cy"]).url
    assert not blocks.blocked_table_ids([table.pk])

    club.do_to("Bob", "remove")

    assert not Series.objects.get(pk=table.pk).close_ordered
    assert blocks.blocked_table_ids([table.pk]) == {str(table.pk)}
    finish(table, 0)
    assert club.points() == {"Cy": 2}
    assert bob.post(f"/play/again/{table.pk}/").status_code == 400
    assert club["Cy"].post(asked).status_code == 410
    assert bob.post("/play/friend/").status_code == 403
    assert bob.post("/play/bot/").url.startswith("/t/")


def test_a_block_keeps_two_members_apart_and_both_in_the_standings(club):
    ann, bob = club["Ann"], club["Bob"]
    club.beat("Bob", "Ann")
    token = ann.get(club.page_of("Bob")).context["token"]

    ann.post(f"/players/{token}/block/")

    assert "Bob is blocked" in without_name_tags(challenge(ann, bob))
    assert "Ann can't play just now" in without_name_tags(challenge(bob, ann))
    assert club.points() == {"Bob": 2, "Ann": 0}
    assert club.night("Ann Bob Cy").start().play_out() in (
        ["Ann Cy", "Bob Cy"],
        ["Bob Cy", "Ann Cy"],
    )


def test_a_child_cannot_rename_themselves_sign_up_or_give_their_games_away(club, mia):
    ann, form = club["Ann"], {"password1": PASSWORD, "password": PASSWORD, "guest_games": "keep"}
    club.beat("Ann", "Bob")

    assert ann.post("/accounts/nickname/", {"nickname": "Zed"}).status_code == 403
    assert ann.post("/accounts/signup/", {"username": "Zed", **form}).status_code == 403
    assert club.do("leave", by=ann).status_code == 409
    ann.post("/accounts/login/", {"login": "mia", **form})
    club["Bob"].post("/accounts/signup/?another", {"username": "Zed", **form})

    assert club.points() == {"Ann": 2, "Bob": 0}
    assert club.user("Ann").in_care
    assert club.user("Bob").in_care
