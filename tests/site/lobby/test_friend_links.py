"""Links that make two people friends."""

from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db.models import F
from django.test import Client

from lobby.friends import friends, links
from lobby.models import FriendLink, FriendRequest, Friendship, User
from tests.site.conftest import PASSWORD, Person, befriend, without_name_tags


def new_link(person):
    return urlsplit(
        person.post("/friends/link/", HTTP_ACCEPT="application/json").json()["url"]
    ).path


def shown_link(person, **headers):
    return person.get("/friends/", headers=headers).context["own_link"].get_absolute_url()


def pass_time(**time):
    ago = timedelta(**time)
    FriendLink.objects.update(created_at=F("created_at") - ago, expires_at=F("expires_at") - ago)


def test_a_link_says_whose_it_is_and_makes_one_friend_who_is_offered_a_game(mia, leo, outsider):
    mia.post("/friends/who-can-ask/", {"who": "opponents"})
    mia.post("/friends/request/", {"name": "leo"})
    link = new_link(mia)
    assert "mia wants to be friends" in without_name_tags(leo.get(link))
    assert not Friendship.objects.exists()

    pages = [leo.post(link, follow=True) for _ in range(2)]

    assert all(f'formaction="/play/challenge/{mia.user.pk}/"' in page.text for page in pages)
    assert outsider.post(link).status_code == outsider.get(link).status_code == 410
    assert (friends.friend_ids(mia.user.pk), FriendRequest.objects.count()) == ({leo.user.pk}, 0)
    assert "You and leo are friends" in without_name_tags(mia.get("/friends/"))


def test_its_owner_and_an_old_friend_leave_it_for_someone_new(mia, leo, outsider):
    befriend(mia, leo)
    link = new_link(mia)

    for person in (mia, leo, outsider):
        assert person.post(link, follow=True).status_code == 200

    assert friends.friend_ids(mia.user.pk) == {leo.user.pk, outsider.user.pk}


@pytest.mark.slow
@pytest.mark.parametrize("who", ["visitor", "guest", "signed out"])
def test_someone_without_an_account_is_a_friend_once_they_have_one(mia, leo, settings, who):
    settings.SPEED_PRIVATE = True
    link = new_link(mia)
    browser = Person("guest", is_guest=True, was_invited=True) if who == "guest" else Client()
    browser.get(link)

    if who == "signed out":
        form, fields = (
            browser.post(link, {"sign_in": ""}).url,
            {"login": "leo", "password": PASSWORD},
        )
    else:
        form, fields = browser.post(link).url, {"username": "Nell", "password1": PASSWORD}
    page = browser.post(form, fields | {"guest_games": "keep"}, follow=True)

    assert "You and mia are friends" in without_name_tags(page)
    assert Client().get("/accounts/signup/").status_code == 403


def test_a_link_that_was_only_opened_befriends_nobody_who_signs_in_later(mia, leo, client):
    link = new_link(mia)
    client.get(link)
    client.force_login(leo.user)

    assert client.get(link).status_code == 200
    assert not Friendship.objects.exists()


@pytest.mark.parametrize("end", ["a week", "withdrawn", "all withdrawn", "blocked", "banned"])
def test_a_link_stops_working_without_saying_why_or_whose_it_was(mia, leo, end):
    link = new_link(mia)
    pass_time(days=6, hours=23)
    leo.post(f"{link}withdraw/")
    leo.post("/friends/link/withdraw/")
    assert leo.get(link).status_code == 200

    {
        "a week": lambda: pass_time(hours=1),
        "withdrawn": lambda: mia.post(f"{link}withdraw/"),
        "all withdrawn": lambda: mia.post("/friends/link/withdraw/"),
        "blocked": lambda: mia.post("/friends/block/", {"name": "leo"}),
        "banned": lambda: User.objects.filter(pk=mia.user.pk).update(is_active=False),
    }[end]()

    page = leo.post(link)
    assert (page.status_code, "mia" in page.text, Friendship.objects.count()) == (410, False, 0)


def test_the_friends_page_never_shows_a_link_that_someone_else_may_be_holding(mia, leo):
    first = shown_link(mia)
    assert shown_link(mia) == first
    pass_time(hours=2)
    assert shown_link(mia, **{"X-Live": "1"}) == first

    second = shown_link(mia)
    leo.post(second)

    assert len({first, second, shown_link(mia, **{"X-Live": "1"})}) == 3
    assert Client().get(first).status_code == 200


def test_withdrawing_a_link_brings_a_new_one_and_not_the_one_before(mia):
    sent, withdrawn = new_link(mia), new_link(mia)

    mia.post(f"{withdrawn}withdraw/")
    links.clear_expired()

    assert shown_link(mia) not in (sent, withdrawn)
    assert mia.get(withdrawn).url == "/friends/"


def test_the_newest_friend_is_offered_a_game_until_they_have_had_one(mia, leo, outsider):
    for friend in (outsider, leo):
        friend.post(new_link(mia))
    assert mia.get("/friends/").context["new_friend"] == leo.user

    leo.post(mia.post(f"/play/challenge/{leo.user.pk}/").url)

    assert mia.get("/friends/").context["new_friend"] is None


def test_past_the_limit_on_new_links_the_page_still_opens(mia, monkeypatch):
    monkeypatch.setattr(links, "NEW_LINKS", links.NEW_LINKS._replace(most=1))
    mia.post(new_link(mia) + "withdraw/")

    assert mia.post("/friends/link/").status_code == 429
    assert "Add friend" in mia.get("/friends/").text


@pytest.mark.parametrize(
    "untidy", ["{lower}", "{bare}", "{link}).", "{upper}", "/i/?code=Be+my+friend:+http://x{link}"]
)
def test_an_untidy_link_works(mia, leo, untidy):
    link = new_link(mia)
    path = untidy.format(link=link, lower=link.lower(), upper=link.upper(), bare=link[:-1])

    assert f'action="{link}"' in leo.get(path, follow=True).text
