"""Signing in on another device with a code, and the list of devices."""

from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.utils import timezone

from games.models import Series
from lobby import limits, notifications
from lobby.accounts.devices import codes
from lobby.models import Device, SignInCode
from tests.site.conftest import Person, played, without_name_tags
from tests.site.devices.conftest import JSON, Tablet, named, pictures

IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Version/17.0 Mobile Safari/604.1"


@pytest.fixture
def phone():
    return Tablet(headers={"User-Agent": IPHONE})


def test_a_link_does_nothing_until_it_is_confirmed_and_then_works_once(tablet, phone, monkeypatch):
    told = []
    monkeypatch.setattr(
        notifications, "tell", lambda *user_ids: told.extend(filter(None, user_ids))
    )
    code = tablet.post("/accounts/link/", follow=True).context["code"]
    assert code.spaced in tablet.get("/accounts/link/").text

    for _ in range(2):
        assert "Are you Ben?" in without_name_tags(phone.get(code.get_absolute_url()))
    assert phone.user is None

    assert phone.use(code.code).url == phone.use(code.code).url == "/"
    assert phone.user == tablet.user == named("Ben")
    assert (phone.names, told) == (["Ben"], [named("Ben").pk])
    assert "Your code was used" in (page := tablet.get("/accounts/link/").text)
    assert "iPhone · Safari" in page
    assert Tablet().use(code.code).status_code == 410


@pytest.mark.parametrize(
    "typed", ["{code}", " {lower} ", "{a}-{b}", "{a} {b}", "{odd}", "my code is {a} {b}!", "{url}"]
)
def test_it_can_be_typed_or_pasted_in_either_box(tablet, phone, typed):
    made = tablet.post("/accounts/link/", headers=JSON).json()
    code = made["code"]
    typed = typed.format(**made, lower=code.lower(), a=code[:4], b=code[4:], odd=" ".join(code))

    assert "Are you Ben?" in without_name_tags(phone.get("/i/", {"code": typed}, follow=True))
    assert phone.use(typed).status_code == 302


def test_a_new_code_on_the_page_ends_the_one_that_it_replaces(tablet, phone):
    old, new = (tablet.post("/accounts/link/", follow=True).context["code"] for _ in range(2))

    assert [phone.use(each.code).status_code for each in (old, new)] == [404, 302]


def test_whoever_was_playing_there_stays_with_their_games(tablet, phone, mia):
    phone.add("Cy")
    phone.post("/play/bot/")

    phone.use(codes.issue(mia.user).code, guest_games="keep")
    assert phone.user == mia.user
    phone.use(tablet.code())

    assert phone.names == ["Cy", "Ben"]
    assert Series.objects.get().player_0 == named("Cy")


def test_an_account_can_ask_to_be_remembered_there(tablet, mia):
    tablet.use(codes.issue(mia.user).code, remember="on")
    tablet.switch("Ann")

    assert tablet.names == ["Ann", "Ben", "mia"]


@pytest.mark.parametrize(
    "change", [{"password": "new"}, {"is_active": False}, {"is_staff": True}, {}]
)
def test_it_ends_with_time_a_new_password_a_ban_or_a_promotion(mia, phone, change):
    code = codes.issue(mia.user).code
    mia.user.change(**change)
    if not change:
        SignInCode.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert phone.get("/accounts/link/use/", {"code": code}).status_code == 410
    assert (phone.use(code).status_code, phone.user) == (410, None)


def test_staff_and_visitors_get_no_code(boss, phone):
    assert boss.post("/accounts/link/", headers=JSON).status_code == 403
    assert phone.post("/accounts/link/").url.startswith("/accounts/login/")
    assert not SignInCode.objects.exists()


def test_guesses_share_the_limit_on_wrong_codes(tablet, phone, monkeypatch):
    monkeypatch.setattr(limits, "WRONG_CODES", limits.WRONG_CODES._replace(most=3))
    code = tablet.code()

    wrong = [phone.use(typed).status_code for typed in ("Ben", "", "\0", *["AAAAAAAA"] * 4)]

    assert wrong == [404] * 6 + [429]
    assert (phone.use(code).status_code, phone.user) == (429, None)


def test_the_account_page_lists_devices_and_signs_one_out_for_good(tablet, phone, mia):
    phone.use(tablet.code())
    spare = phone.code()
    page = tablet.get("/accounts/").text
    assert page.index("This device") < page.index("iPhone · Safari")
    sign_out = f"/accounts/devices/{Device.objects.get(kind__startswith='iPhone').pk}/sign-out/"
    assert sign_out in page

    mia.post(sign_out)
    assert phone.user == named("Ben")
    tablet.post(sign_out)

    assert (phone.user, phone.names, phone.use(spare).status_code) == (None, [], 404)
    assert "iPhone" not in tablet.get("/accounts/").text.partition("Your devices")[2]
    assert tablet.user == named("Ben")


def test_the_download_has_devices_and_the_picture_but_no_token(mia, phone):
    phone.use(codes.issue(mia.user).code, remember="on")
    mia.post("/accounts/picture/", {"animal": "crab", "colour": "teal"})

    response = mia.get("/accounts/data.json")

    assert response.json()["account"]["picture"] == {"animal": "crab", "colour": "teal"}
    listed = {(each["kind"], each["remembered"]) for each in response.json()["devices"]}
    assert listed == {(None, False), ("iPhone · Safari", True)}
    assert not any(row.token in response.text for row in Device.objects.all())


def test_deleting_an_account_deletes_its_devices_and_codes(mia, phone):
    phone.use(codes.issue(mia.user).code)

    mia.post("/accounts/delete/", {"password": "correct horse"})

    assert not Device.objects.exists()
    assert not SignInCode.objects.exists()


class TestTheOwner:
    @pytest.mark.parametrize("private", [False, True])
    def test_finds_a_player_and_shows_their_code(self, tablet, phone, boss, mia, settings, private):
        ben = tablet.user
        ben.change(was_invited=True)
        table, _ = played(tablet, mia, 0, 0, 0, 0)
        Series.objects.filter(pk=table.pk).update(uses_aliases=True, alias_0="Wren", alias_1="Jo")
        settings.SPEED_PRIVATE = private
        assert 'href="/accounts/link/use/"' in phone.get("/").text

        for known_as in ("ben", "wren"):
            found = boss.get("/admin/lobby/user/", {"q": known_as})
            assert list(found.context["cl"].result_list) == [ben]
        assert pictures(found) == [ben.picture]
        path = f"/admin/lobby/user/{ben.pk}/code/"
        assert path in found.text
        assert "Matches: 1." in boss.get(path).text
        assert not SignInCode.objects.exists()

        phone.use(boss.post(path).context["code"].spaced)

        assert (phone.user, phone.post("/play/bot/").status_code) == (ben, 302)
        assert LogEntry.objects.get().change_message == "Showed a sign-in code."

    def test_needs_permission_and_shows_none_for_staff(self, tablet, boss):
        viewer = Person("viewer", is_staff=True)
        viewer.user.user_permissions.add(Permission.objects.get(codename="view_user"))

        for asker, whose in (viewer, tablet), (boss, viewer), (tablet, tablet):
            assert asker.post(f"/admin/lobby/user/{whose.user.pk}/code/").status_code in (302, 403)
        assert boss.post("/admin/lobby/user/x/code/").status_code == 404
        assert not SignInCode.objects.exists()

    def test_sees_devices_and_signs_a_player_out_of_them(self, tablet, phone, boss):
        phone.use(tablet.code())
        ben = named("Ben")
        assert "iPhone · Safari, last used" in boss.get(f"/admin/lobby/user/{ben.pk}/change/").text

        boss.post(
            "/admin/lobby/user/", {"action": "sign_out_everywhere", "_selected_action": ben.pk}
        )

        assert (phone.names, tablet.names) == ([], ["Ann"])
