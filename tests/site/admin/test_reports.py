"""Reported names, in the admin."""

import pytest
from django.contrib.admin.models import LogEntry
from django.core.management import call_command

from lobby.accounts.data.deletion import delete_account
from lobby.accounts.passwords import recovery
from lobby.models import Report, User
from tests.site.accounts.conftest import phone, sign_in, who
from tests.site.admin.conftest import act, listing, staff
from tests.site.conftest import Person, played, without_name_tags
from tests.site.moderation.test_players import shown_on


@pytest.fixture
def pest():
    return Person("add me on snap")


def report(reporter, player):
    return Report.objects.create(reporter=reporter.user, player=player.user, name=str(player.user))


def states():
    return list(Report.objects.order_by("pk").values_list("state", flat=True))


def test_a_report_waits_on_the_index_and_at_the_top_of_its_list_until_dismissed(mia, leo, pest):
    first, second = report(mia, leo), report(mia, pest)
    helper = staff("view_report", "change_report")
    assert "Reported names waiting: 2" in helper.get("/admin/").text

    act(helper, "dismiss", first)

    assert list(helper.get(listing(Report)).context["cl"].result_list) == [second, first]
    assert "mia" in helper.get(f"{listing(Report)}{second.pk}/change/").text
    assert "add me on snap" in act(helper, "export_csv", second).getvalue().decode()
    assert "Reports closed: 1" in act(helper, "dismiss", first, second).text
    assert "Reported names waiting" not in helper.get("/admin/").text
    assert (states(), LogEntry.objects.count()) == (["dismissed"] * 2, 2)


def test_replacing_a_name_closes_every_report_of_it_and_the_player_plays_on(boss, mia, leo, pest):
    pest.post("/friends/request/", {"name": "mia"})
    chosen = report(mia, pest)
    report(leo, pest)
    report(leo, mia)

    page = act(boss, "replace_names", chosen)

    name = str(who(pest))
    assert f"add me on snap is now {name}, and signs in" in without_name_tags(page)
    assert "snap" not in mia.get("/").text
    assert sign_in(phone(), name).status_code == 302
    assert states() == ["renamed", "renamed", "waiting"]


def test_a_replaced_name_signs_in_until_its_player_has_seen_the_new_one(boss, mia, pest):
    act(boss, "replace_names", report(mia, pest))
    pest.user.refresh_from_db()
    act(boss, "replace_names", report(mia, pest))
    new, newcomer = str(who(pest)), Person("Add me on Snap")
    newcomer.user.set_password("another horse")
    newcomer.user.save()

    sign_in(browser := phone(), "ADD me on snap")

    assert who(browser) == pest.user
    assert f"changed your name to <strong>{new}<" in without_name_tags(browser.get("/"))
    assert "changed your name" not in browser.get(browser.post("/rooms/").url).text
    browser.post("/accounts/name/", {"username": new})
    assert "changed your name" not in browser.get("/").text
    assert sign_in(phone(), "add me on snap").status_code == 200


def test_a_name_changed_by_staff_goes_with_the_recovery_code_but_finds_no_friend(boss, mia, pest):
    code, page = recovery.issue_code(pest.user), f"{listing(User)}{pest.user.pk}/change/"
    boss.post(page, {"username": "Sam", "is_active": "on"})

    fields = {"login": "add me on snap", "code": code, "password1": "a new horse"}
    landed = phone().post("/accounts/password/reset/", fields, follow=True)

    assert "changed your name to <strong>Sam<" in without_name_tags(landed)
    assert "Nobody has that name" in mia.post("/friends/request/", {"name": fields["login"]}).text


def test_a_guests_nickname_is_reported_as_shown_and_taken_away(boss, mia):
    guest = Person("LuckyOtter1", is_guest=True, nickname="add me on snap")
    played(mia, guest, 0)
    mia.post(f"{shown_on(mia, '/friends/')}report/")

    act(boss, "replace_names", Report.objects.get(name="add me on snap"))

    assert str(who(guest)) == "LuckyOtter1"
    assert "changed your name" in guest.get("/").text
    guest.post("/accounts/nickname/", {"nickname": ""})
    assert "changed your name" not in guest.get("/").text


def test_a_name_that_has_already_changed_hands_is_left_alone(boss, mia, leo, pest):
    chosen = report(mia, pest)
    pest.post("/accounts/name/", {"username": "sam"})
    leo.post("/accounts/name/", {"username": chosen.name})

    page = act(boss, "replace_names", chosen)

    assert (str(who(pest)), str(who(leo)), states()) == ("sam", chosen.name, ["renamed"])
    assert ">add me on snap<" in page.text


def test_a_ban_closes_every_report_about_the_player(boss, mia, leo, pest):
    chosen, settled = report(mia, pest), report(mia, leo)
    report(leo, pest)
    act(boss, "dismiss", settled)

    act(boss, "ban", chosen, settled)

    assert list(User.objects.filter(is_active=False)) == [pest.user]
    assert states() == ["banned", "dismissed", "banned"]


@pytest.mark.parametrize("action", ["replace_names", "ban"])
def test_acting_on_a_player_needs_the_permission_that_the_list_of_users_does(mia, pest, action):
    helper = staff("view_report", "change_report")

    act(helper, action, report(mia, pest))

    assert (str(who(pest)), states()) == ("add me on snap", ["waiting"])


@pytest.mark.parametrize("action", ["replace_names", "ban"])
def test_only_a_superuser_acts_on_staff(boss, mia, action):
    helper = staff("view_report", "change_report", "change_user")

    page = act(helper, action, report(mia, boss))

    assert "only a superuser" in page.text
    assert (str(who(boss)), states()) == ("boss", ["waiting"])


def test_deleting_a_reported_player_leaves_the_name_nowhere(boss, mia, pest, capsys):
    act(boss, "replace_names", report(mia, pest))

    boss.post(f"{listing(User)}{pest.user.pk}/delete/", {"post": "yes"})

    call_command("dumpdata")
    assert "snap" not in capsys.readouterr().out


def test_a_report_whose_reporter_has_left_still_opens(boss, mia, pest):
    made = report(mia, pest)
    delete_account(mia.user)

    assert "add me on snap" in boss.get(f"{listing(Report)}{made.pk}/change/").text
