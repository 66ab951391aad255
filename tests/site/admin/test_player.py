"""One player's page."""

import pytest
from django.contrib.admin.models import LogEntry

from games.models import Match, Round, Series
from games.results import ratings
from groups.models import Member
from groups.people import lifetime
from lobby.models import Invite, Report, User
from practice.models import Run
from rooms.models import Room
from tests.site.admin.conftest import listing, match, staff, table
from tests.site.admin.figures import downloaded
from tests.site.conftest import Person


def page_of(person):
    return f"/admin/stats/player/{person.user.pk}/"


def panels(reader, person):
    return {panel.name for panel in reader.get(page_of(person)).context["panels"]}


def offered(reader, person):
    pages, actions = reader.get(page_of(person)).context["actions"]
    return [*pages, *(action.label for action in actions)]


def test_it_needs_permission_to_view_users_and_each_part_that_of_its_rows(boss, mia):
    helper = staff("view_match")
    assert helper.get(page_of(mia)).status_code == 403
    assert mia.get(page_of(mia)).status_code == 302
    assert boss.get("/admin/stats/player/0/").status_code == 404

    helper.user.delete()
    helper = staff("view_user")

    assert panels(helper, mia) == {"activity", "record", "rating", "devices"}
    assert helper.get(page_of(mia), {"download": "reports-by-them.csv"}).status_code == 404
    assert len(panels(boss, mia)) == 9


def test_it_shows_their_rating_replays_groups_devices_and_reports(boss, mia, leo):
    won, lost = match(table(mia, leo), 0, 0, day=3), match(table(leo, mia), 0, day=4)
    ratings.rate(won, lost)
    lifetime.start(mia.user, "The <b>s")
    Report.objects.create(player=mia.user, reporter=leo.user, name="rude")
    Report.objects.create(player=leo.user, reporter=mia.user, name="ruder")
    mia.get("/")

    def lines(name):
        return downloaded(boss, page_of(mia), name)

    first, second = (each.ratings.get(player=mia.user).points for each in (won, lost))
    assert lines("rating") == [f"2024-03-04 {second}", f"2024-03-03 {first}", f"Now {second}"]
    assert [line.partition(" ")[2] for line in lines("recent-matches")] == [
        *("leo Lost, 0\N{EN DASH}1", "leo Won, 2\N{EN DASH}0")
    ]
    assert f'href="/history/{won.pk}/2/"' in boss.get(page_of(mia)).text
    starts = {
        "groups": "The <b>s Leader",
        "devices": "Unknown device",
        "reports-about-them": "rude leo Waiting",
        "reports-by-them": "ruder leo Waiting",
    }
    assert {name: lines(name)[0][: len(start)] for name, start in starts.items()} == starts


def test_staff_act_from_it_and_come_back_to_it(boss, mia):
    assert offered(boss, mia) == [
        *("Edit", "Show code", "Delete", "Ban", "Make a password link", "Sign out everywhere")
    ]
    assert "/accounts/password/" in boss.post(page_of(mia), {"action": "make_reset_links"}).text

    Report.objects.create(player=mia.user, name="rude")

    for _ in range(2):  # A double tap.
        assert boss.post(page_of(mia), {"action": "ban"}).url == page_of(mia)

    assert not User.objects.get(pk=mia.user.pk).is_active
    assert Report.objects.get().state == Report.State.BANNED
    assert (
        LogEntry.objects.filter(content_type__model="user", change_message="Banned.").count() == 1
    )
    assert offered(boss, mia) == ["Edit", "Delete", "Unban", "Sign out everywhere"]
    assert "Ban" not in offered(boss, boss)
    assert boss.post(page_of(mia), {"action": "delete_queryset"}).status_code == 403


@pytest.mark.parametrize("action", ["ban", "make_reset_links", "sign_out_everywhere"])
@pytest.mark.parametrize(("permission", "is_staff"), [("view_user", False), ("change_user", True)])
def test_those_who_may_not_change_this_user_can_do_nothing(action, permission, is_staff):
    helper, player = staff(permission), Person("ann", is_staff=is_staff)

    assert helper.post(page_of(player), {"action": action}).status_code == 403
    assert (offered(helper, player), LogEntry.objects.count()) == (["Details"], 0)


@pytest.mark.slow
def test_lists_link_to_it_for_those_who_may_open_it(boss, mia, leo):
    match(table(leo, mia), 0)
    for path in ("/play/friend/", "/play/daily/", "/rooms/"):
        mia.post(path)
    lifetime.start(mia.user, "The Mias")
    Report.objects.create(player=mia.user, name="rude")

    models = (User, Series, Match, Round, Invite, Run, Room, Member, Report)

    assert [each for each in models if page_of(mia) not in boss.get(listing(each)).text] == []
    helper = staff("view_user")
    assert not any(link in helper.get(listing(User)).text for link in (listing(Match), "/code/"))
    helper.user.delete()
    assert page_of(mia) not in staff("view_match").get(listing(Match)).text
