"""Starting a group, joining it, leading it and leaving it."""

import re

import pytest
from django.contrib.auth.models import Permission
from django.test import Client
from django.urls import URLResolver, get_resolver

from groups.models import Group, Member, Result
from lobby.accounts import guests
from lobby.models import User
from tests.site.conftest import PASSWORD, Person, without_name_tags
from tests.site.groups.conftest import ban, play, who_is, with_code

OPEN_TO_MEMBERS = {"", "standings.json", "champions/", "evenings/", "members/", "members/ID/"}


def paths_in(patterns, before=""):
    for each in patterns:
        path = before + re.sub("<.*?>", "ID", str(each.pattern))
        yield from paths_in(each.url_patterns, path) if isinstance(each, URLResolver) else [path]


def every_path():
    """Below a group's own."""
    paths = paths_in(get_resolver().url_patterns)
    found = {path.removeprefix("g/ID/") for path in paths if path.startswith("g/ID/")}
    assert found > OPEN_TO_MEMBERS
    return found


def names(club):
    return sorted(each["name"] for each in club.standings())


def test_only_an_account_starts_a_group_and_a_double_tap_starts_one(mia, club):
    assert Client().post("/groups/", {"name": "Ours"}).url.startswith("/accounts/login/")
    assert club["Ann"].post("/groups/", {"name": "Ours"}).url.startswith("/accounts/login/")

    first, second = (mia.post("/groups/", {"name": name}).url for name in (" <b>Ours ", "<b>Ours"))

    assert first == second
    assert "&lt;b&gt;Ours" in mia.get(first).text
    assert Group.objects.count() == 2


@pytest.mark.parametrize("name", ["", " \u200b ", "x" * 41, "a\x00b"])
def test_a_bad_name_starts_no_group(mia, name):
    response = mia.post("/groups/", {"name": name})

    assert response.status_code == 400
    assert "errorlist" in response.text
    assert not Group.objects.exists()


def test_to_an_outsider_every_address_looks_like_that_of_no_group(club, outsider):
    ann = str(club.user("Ann").pk)

    for phone in outsider, Client():
        for path in every_path():
            for ask in phone.get, phone.post:
                response = ask(club.path + path.replace("ID", ann))
                assert response.status_code in (404, 405), path
                assert not re.search("Ann|Class 4B|Hill", response.text), path


def test_a_member_can_open_and_do_nothing_of_a_leaders(club, mia):
    club.join(mia)
    own = {"night/", "night/join/", "night/not-now/", "answer/", "leave/"}
    own |= {"door/", "door/ID/", "door/not-me/"}
    ann = str(club.user("Ann").pk)

    for phone in mia, club["Bob"]:
        for path in every_path() - own:
            address = club.path + path.replace("ID", ann)
            got, posted = phone.get(address), phone.post(address, {"names": "Zoe"})
            assert got.status_code in ([200] if path in OPEN_TO_MEMBERS else [403, 405]), path
            assert posted.status_code in (403, 405), path
            assert club.group.link_code not in got.text


def test_staff_see_the_page_and_lead_nothing(club):
    staff = Person("Gran", is_staff=True)

    assert "Ann" in staff.get(club.path).text
    assert club.do("night", by=staff).status_code == 403
    assert staff.get(club.path + "cards/").status_code == 403


def test_people_join_by_a_link_however_it_is_pasted_until_it_is_renewed(club, mia, leo):
    old = club.group.link
    assert mia.get(old.lower() + ").").status_code == 200
    assert mia.get("/i/", {"code": f"Join us: http://speed.example{old}!"}).url == old
    club.join(mia)
    club.join(Client(), "Gran")

    club.do("link")

    assert leo.get(old).status_code == leo.post(old).status_code == 410
    assert names(club) == ["Ann", "Bob", "Cy", "Gran", "Hill", "mia"]


def test_the_link_lets_a_visitor_into_a_private_site(club, settings):
    settings.SPEED_PRIVATE = True

    gran = club.join(Client(), "Gran")
    club.do("link")

    assert gran.post("/play/bot/").url.startswith("/t/")
    assert club["Ann"].post("/play/bot/").url.startswith("/t/")
    assert Client().post("/play/bot/").status_code == 403


def test_a_member_who_takes_a_childs_name_is_the_one_with_a_number(club, mia):
    club.join(mia)
    club.add("Zoe")

    mia.post("/accounts/name/", {"username": "zoe"})

    assert {each["name"]: each["id"] for each in club.standings()}["zoe 2"] == mia.user.pk


def test_a_removed_member_stays_out_until_a_leader_lets_them_back(club, mia):
    club.join(mia)
    club.do_to("mia", "remove")

    assert mia.get(club.path).status_code == 404
    assert "has removed you" in mia.post(club.group.link).text

    club.do_to("mia", "let-back")
    assert mia.get(club.path).status_code == 404
    assert club.join(mia).get(club.path).status_code == 200


def test_the_last_leader_cannot_leave_until_there_is_another(club, mia):
    club.join(mia)
    card, link = club.cards()["Ann"], club.group.link
    for action in "leave", "step-down":
        assert "You are its only leader" in club.do(action).text

    club.do_to("mia", "lead")
    own_card = club.cards(by=mia)["Ann"]
    club.do("leave")

    assert club.leader.get(club.path).status_code == 404
    assert club.leader.get(link).status_code == 410
    assert who_is(with_code(card)) is None
    assert who_is(with_code(own_card)) == "Ann"


def test_a_later_leader_cannot_take_the_group_from_an_earlier_one(club, mia):
    club.join(mia)
    club.do_to("mia", "lead")

    assert club.do_to("Hill", "remove", by=mia).status_code == 409
    assert club.do("delete", by=mia, password=PASSWORD).status_code == 403
    assert club.do_to("Ann", "lead").status_code == 409
    assert club.do_to("mia", "remove").status_code == 302


@pytest.mark.parametrize("how", ["banned", "deleted"])
def test_without_a_leader_play_goes_on_nobody_gets_in_and_staff_choose_one(club, mia, leo, how):
    club.join(mia)
    ann, card, link = club["Ann"], club.cards()["Bob"], club.group.link
    club.do("door/open")

    if how == "banned":
        ban(club.leader.user)
    else:
        assert "You are the only leader" in club.leader.get("/accounts/delete/").text
        club.leader.post("/accounts/delete/", {"password": PASSWORD})

    assert "This group has no leader" in ann.get(club.path).text
    assert ann.post(f"/play/challenge/{mia.user.pk}/").url.startswith("/i/")
    assert ann.post("/play/friend/").status_code == 403
    assert leo.post(link).status_code == 410
    assert Client().get(club.path).status_code == 404
    assert who_is(with_code(card)) is None
    assert mia.get(club.path + "cards/").status_code == 403

    staff = Person("Gran", is_staff=True, is_superuser=True)
    assert club.code in staff.get("/admin/groups/group/?leader=no").text
    chosen = {"action": "make_leader", "_selected_action": mia.user.group_places.get().pk}
    staff.post("/admin/groups/member/", chosen)
    if how == "banned":
        club.do_to("Hill", "remove", by=mia)

    assert who_is(with_code(club.cards(by=mia)["Bob"])) == "Bob"
    assert leo.post(link).status_code == 410
    assert club.join(leo)


def test_a_group_with_nobody_left_in_it_goes(start_group):
    start_group().leader.post("/accounts/delete/", {"password": PASSWORD})

    assert not Group.objects.exists()


def test_deleting_a_group_deletes_only_the_children_whom_nobody_else_looks_after(
    club, start_group, mia
):
    club.join(mia)
    home = start_group(leader=club.leader, name="Home")
    home.do("members/take-in", child=club.user("Ann").pk)
    ann, bob = club["Ann"], club["Bob"]
    club.beat("mia", "Bob")
    evening = club.night("Ann mia").start()

    page = without_name_tags(club.leader.get(club.path + "delete/"))
    assert "with their games: Bob, Cy</p>" in page
    assert club.do("delete", password="wrong").status_code == 400
    club.do("delete", password=PASSWORD)

    assert [str(each) for each in User.objects.filter(in_care=True)] == ["Ann"]
    assert (who_is(ann), who_is(bob)) == ("Ann", None)
    assert "Former player" in mia.get("/history/").text
    assert mia.get(club.path).status_code == mia.get(evening.path).status_code == 404
    assert not evening.tables
    assert not Result.objects.exists()


def test_no_member_is_cleared_away_however_long_they_are_idle(club):
    club.join(Client())
    club.do_to("Cy", "remove")
    club.wait(days=800)

    assert guests.clear_unused() == 0


def test_a_guest_who_signs_in_takes_their_place_and_points_to_the_account(club, mia, leo):
    first, second = club.join(Client(), "Gran"), club.join(Client(), "Pop")
    club.join(leo)
    club.beat("Gran", "Ann")
    club.beat("Pop", "Ann")
    club.beat("leo", "Ann")
    club.beat("Pop", "leo")
    play(mia.user, club.user("Bob"), 0)

    for phone, name in (first, "mia"), (second, "leo"):
        phone.post("/accounts/login/", {"login": name, "password": PASSWORD, "guest_games": "keep"})

    assert club.points() == {"mia": 4, "leo": 2, "Ann": 0, "Bob": 0}
    assert names(club) == ["Ann", "Bob", "Cy", "Hill", "leo", "mia"]


def test_someone_in_no_group_sees_one_line_about_them(club, mia):
    for phone in mia, Client():
        words = re.sub("<[^>]*>", "", phone.get("/").text)
        assert len(re.findall("(?i)group", words)) == 1

    assert f'href="{club.path}"' in club["Ann"].get("/").text


def test_groups_are_in_a_players_download(club, mia):
    club.join(mia)
    club.beat("mia", "Ann")
    club.wait(days=7)
    club.standings()

    [data] = mia.get("/accounts/data.json").json()["groups"]

    assert (data["name"], data["role"]) == ("Class 4B", "member")
    assert data["days"] == [{"day": "2027-03-02", "played": 1, "won": 1, "points": 2}]
    assert data["titles"] == [
        {"period": "week", "first_day": "2027-03-01", "last_day": "2027-03-07"}
    ]


def test_the_admin_finds_renames_and_deletes_a_group(club, start_group):
    start_group("Zoe", leader="Park", name="Home")
    staff, page = Person("Gran", is_staff=True), f"/admin/groups/group/{club.group.pk}/"
    staff.user.user_permissions.set(Permission.objects.filter(content_type__app_label="groups"))

    found = staff.get("/admin/groups/group/?q=ann").context["cl"].result_list
    listed = staff.get(f"/admin/groups/member/?group__id__exact={club.group.pk}&role=child")
    assert [(each.name, each.member_count) for each in found] == [("Class 4B", 4)]
    assert {each.name for each in listed.context["cl"].result_list} == {"Ann", "Bob", "Cy"}

    staff.post(page + "change/", {"name": "Class 5B"})
    assert club.group.name == "Class 5B"
    assert staff.post(page + "delete/", {"post": "yes"}).status_code == 403

    staff.user.user_permissions.add(Permission.objects.get(codename="delete_user"))
    assert "<li>Ann</li>" in staff.get(page + "delete/").text
    staff.post(page + "delete/", {"post": "yes"})
    assert {each.name for each in Member.objects.all()} == {"Park", "Zoe"}
    assert User.objects.filter(in_care=True).count() == 1
