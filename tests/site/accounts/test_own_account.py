import json

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command

from games.models import Series
from lobby.models import Block, FriendRequest, Friendship, User
from tests.site.accounts.conftest import NEW_PASSWORD, phone, problems, sign_in, who
from tests.site.conftest import PASSWORD, Person, download, played

GUARDED = ["email/", "password/change/", "recovery-code/", "delete/"]


@pytest.mark.slow
@pytest.mark.parametrize("page", ["name/", "data.json", *GUARDED])
def test_a_visitor_is_sent_to_sign_in_and_a_guest_to_sign_up(client, guest, mia, page):
    address = f"/accounts/{page}"

    assert "no-store" in mia.get(address)["Cache-Control"]
    assert client.get(address).url == f"/accounts/login/?next={address}"
    assert guest.post(address).url == f"/accounts/signup/?next={address}"


@pytest.mark.parametrize("page", GUARDED)
def test_a_wrong_password_changes_nothing(mia, page):
    before = User.objects.values().get()
    posted = {"password": "not it", "password1": NEW_PASSWORD, "email": "a@example.com"}

    assert "not your password" in problems(mia.post(f"/accounts/{page}", posted))
    assert User.objects.values().get() == before


def test_a_new_name_frees_the_old_one(mia, leo):
    assert "already has" in problems(leo.post("/accounts/name/", {"username": "MIA"}))
    mia.post("/accounts/name/", {"username": "Mia"})
    assert who(mia).username == "Mia"

    mia.post("/accounts/name/", {"username": " Mimi "})
    leo.post("/accounts/name/", {"username": "MIA"})

    sign_in(browser := phone(), "mimi")
    assert (who(browser), who(leo).username) == (mia.user, "MIA")


def test_an_email_is_added_and_removed(mia):
    for typed, kept in [("Mum@Example.com ", "mum@example.com"), ("", "")]:
        mia.post("/accounts/email/", {"email": typed, "password": PASSWORD})
        assert who(mia).email == kept


def test_a_new_password_signs_out_other_devices_only(mia, leo):
    sign_in(tablet := phone(), "mia")

    mia.post("/accounts/password/change/", {"password": PASSWORD, "password1": NEW_PASSWORD})

    assert who(mia).check_password(NEW_PASSWORD)
    assert (who(tablet), who(leo)) == (None, leo.user)


def test_the_download_holds_the_players_own_data(mia, leo, outsider):
    sam, pest = Person("sam", email="sam@example.com").user, Person("pest").user
    played(mia, leo, 0, 1)
    Friendship.objects.create(first=mia.user, second=leo.user)
    FriendRequest.objects.create(sender=sam, recipient=mia.user)
    Block.objects.create(blocker=mia.user, blocked=pest)
    Block.objects.create(blocker=outsider.user, blocked=mia.user)
    mia.post("/play/friend/")

    response = mia.get("/accounts/data.json")

    data = response.json()
    assert (data["account"]["name"], data["friends"][0]["name"]) == ("mia", "leo")
    assert (data["requests"], data["blocks"]) == ([{"from": "sam", "to": "mia"}], ["pest"])
    assert (data["invites"][0]["from"], data["matches"][0]["score"]) == ("mia", [1, 1])
    for secret in ("outsider", sam.email, mia.user.password):
        assert secret not in response.text
    assert outsider.get("/accounts/data.json").json()["matches"] == []


@pytest.mark.slow
@pytest.mark.parametrize("by", ["owner", "admin", "admin's list"])
def test_deleting_leaves_history_whole_and_the_name_nowhere(boss, leo, by, capsys):
    leaver = Person("Quentin Q", email="quentin@example.com")
    users, pk = "/admin/lobby/user/", leaver.user.pk
    sign_in(phone(), "Quentin Q")
    played(leaver, leo, 1, 1, 1, 1)
    leaver.post("/play/friend/")
    leaver.post(leo.post("/play/friend/").url)
    Friendship.objects.create(first=leo.user, second=leaver.user)
    boss.post(users, {"action": "make_reset_links", "_selected_action": pk})

    if by == "owner":
        leaver.post("/accounts/delete/", {"password": PASSWORD})
    elif by == "admin":
        boss.post(f"{users}{pk}/delete/", {"post": "yes"})
    else:
        boss.post(users, {"action": "delete_selected", "_selected_action": pk, "post": "yes"})

    [match] = json.loads(download(leo, "/history/export.json"))["matches"]
    assert (match["players"], match["score"]) == (["Former player", "leo"], [0, 4])
    assert (who(leaver), Series.objects.count()) == (None, 2)
    call_command("dumpdata")
    everything = capsys.readouterr().out + str([s.get_decoded() for s in Session.objects.all()])
    assert "Former player" in everything
    assert "quentin" not in everything.lower()
