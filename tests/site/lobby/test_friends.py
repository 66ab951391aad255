import pytest

from games.models import Series
from lobby.friends import friends
from lobby.models import FriendRequest, Friendship, User
from lobby.moderation.known_players import KnownPlayer
from tests.site.conftest import (
    PASSWORD,
    Person,
    answer,
    befriend,
    on_front_page,
    played,
    without_name_tags,
)


def ask(sender, name):
    return sender.post("/friends/request/", {"name": name})


def test_a_request_by_name_in_any_case_is_accepted_by_its_recipient_alone(mia, leo, outsider):
    ask(mia, " LEO ")
    assert on_front_page(leo, "request") == [mia.user]

    answer(mia, "accept", leo)
    answer(outsider, "accept", mia)
    assert not Friendship.objects.exists()

    answer(leo, "accept", mia)
    assert [friend.user for friend in mia.get("/friends/").context["friends"]] == [leo.user]
    assert not FriendRequest.objects.exists()


def test_two_who_ask_each_other_are_friends(mia, leo):
    ask(mia, "leo")
    ask(leo, "mia")
    ask(leo, "mia")

    assert (Friendship.objects.count(), FriendRequest.objects.count()) == (1, 0)


@pytest.mark.parametrize(
    ("name", "reason"),
    [("nobody<b>", "Nobody has that name"), ("guest", "Nobody has"), ("mia", "That is you")],
)
def test_a_request_that_cannot_be_sent_says_why(mia, name, reason):
    Person("guest", is_guest=True)

    response = ask(mia, name)

    assert (response.status_code, response.context["add"]["typed"]) == (400, name)
    assert reason in response.text
    assert "<b>" not in response.text


def test_repeats_after_a_decline_are_capped_but_the_other_may_still_ask(mia, leo):
    for _ in range(friends.MAX_DECLINES):
        assert ask(mia, "leo").status_code == 302
        answer(leo, "decline", mia)
        answer(mia, "withdraw", leo)
        answer(mia, "remove", leo)

    assert ask(mia, "leo").status_code == 400
    ask(leo, "mia")
    answer(mia, "accept", leo)
    assert friends.are_friends(mia.user.pk, leo.user.pk)


def test_a_request_can_be_taken_back(mia, leo):
    ask(mia, "leo")

    answer(mia, "withdraw", leo)

    answer(leo, "accept", mia)
    assert not Friendship.objects.exists()


def test_either_friend_ends_a_friendship_and_nobody_else(mia, leo, outsider):
    befriend(mia, leo)
    answer(outsider, "remove", mia)
    assert Friendship.objects.exists()

    answer(leo, "remove", mia)
    assert not Friendship.objects.exists()


def test_an_opponent_is_asked_from_the_table(mia, leo, outsider):
    series, _ = played(mia, leo, 0, 0, 0, 0)
    table = series.get_absolute_url()
    assert "Add as a friend" in mia.get(f"{table}after/?match=1").text
    assert outsider.post(f"{table}befriend/").status_code == 404
    assert mia.get("/friends/").context["met"] == [KnownPlayer.by_name(leo.user)]

    assert mia.post(f"{table}befriend/").json() == {"message": "You asked leo."}
    assert leo.post(f"{table}befriend/").json() == {"message": "You and mia are friends."}
    assert "Add as a friend" not in mia.get(f"{table}after/?match=1").text


@pytest.mark.slow
def test_a_block_ends_everything_both_ways_until_the_blocker_lifts_it(mia, leo):
    befriend(mia, leo)
    challenge = leo.post(f"/play/challenge/{mia.user.pk}/").url

    mia.post("/friends/block/", {"name": "Leo"})
    answer(leo, "unblock", mia)

    assert mia.post(challenge).status_code == 410
    for one, other in ((mia, leo), (leo, mia)):
        assert ask(one, other.user.username).status_code == 400
        assert one.post(f"/play/challenge/{other.user.pk}/").status_code == 400
        assert one.post(other.post("/play/friend/").url).status_code == 403
    assert not Series.objects.exists()
    answer(mia, "unblock", leo)
    assert ask(leo, "mia").status_code == 302


@pytest.mark.parametrize("path", ["/friends/request/", "/friends/1/accept/", "/friends/link/"])
def test_guests_and_visitors_are_sent_to_sign_in(client, path):
    for each in (client, Person("guest", is_guest=True)):
        assert each.post(path, {"name": "mia"}).url.startswith("/accounts/login/")


def choose(person, who):
    return person.post("/friends/who-can-ask/", {"who": who}, follow=True)


@pytest.mark.slow
def test_an_account_can_take_requests_only_from_people_it_has_played(mia, leo, outsider):
    played(leo, mia, 0)
    outsider.post(mia.post("/play/friend/").url)  # Seated, but never dealt.

    assert 'value="opponents" checked' in choose(mia, "opponents").text

    refused = ask(outsider, "mia")
    assert refused.status_code == 400
    assert "only takes requests from people they have played" in refused.text
    assert ask(leo, "mia").status_code == 302
    assert on_front_page(mia, "request") == [leo.user]
    assert mia.get("/accounts/data.json").json()["account"]["requests_from_opponents_only"]

    assert "Choose who" in choose(mia, "nobody").text
    assert ask(outsider, "mia").status_code == 400
    choose(mia, "anyone")
    assert ask(outsider, "mia").status_code == 302


def test_choosing_opponents_only_drops_strangers_requests_and_no_others(mia, leo, outsider):
    played(mia, leo, 0)
    played(outsider, leo, 0)
    sam = Person("sam")
    for sender, name in ((leo, "mia"), (outsider, "mia"), (mia, "sam")):
        ask(sender, name)

    choose(mia, "opponents")

    assert on_front_page(mia, "request") == [leo.user]
    ask(sam, "mia")
    assert friends.are_friends(mia.user.pk, sam.user.pk)


def test_a_blocked_stranger_is_refused_in_the_same_words_as_any_other(mia, leo, outsider):
    choose(mia, "opponents")
    mia.post("/friends/block/", {"name": "leo"})

    assert ask(leo, "mia").context["add"] == ask(outsider, "mia").context["add"]


@pytest.mark.slow
@pytest.mark.parametrize("action", ["accept", "decline", "withdraw", "remove", "unblock"])
def test_answering_someone_who_has_deleted_their_account_says_so(mia, leo, action):
    ask(leo, "mia")
    leo.post("/accounts/delete/", {"password": PASSWORD})

    page = mia.post(f"/friends/{leo.user.pk}/{action}/", {"from_lobby": ""}, follow=True)

    assert page.redirect_chain == [("/", 302)]
    assert "here any more" in page.text


def test_challenging_a_friend_who_has_deleted_their_account_says_so(mia, leo):
    befriend(mia, leo)
    leo.post("/accounts/delete/", {"password": PASSWORD})

    assert "here any more" in mia.post(f"/play/challenge/{leo.user.pk}/").text


def test_the_result_sheet_is_told_that_the_opponent_has_deleted_their_account(mia, leo):
    series, _ = played(mia, leo, 0, 0, 0, 0)
    leo.post("/accounts/delete/", {"password": PASSWORD})

    for path in (f"/t/{series.pk}/befriend/", f"/friends/{leo.user.pk}/accept/"):
        said = mia.post(path, headers={"Accept": "application/json"}).json()
        assert said == {"message": "That player isn't here any more."}


@pytest.mark.parametrize("why", ["taken back", "banned"])
def test_accepting_a_request_that_has_gone_says_so(mia, leo, why):
    ask(leo, "mia")
    if why == "banned":
        User.objects.filter(pk=leo.user.pk).update(is_active=False)
    else:
        answer(leo, "withdraw", mia)

    assert "here any more" in mia.post(f"/friends/{leo.user.pk}/accept/", follow=True).text
    assert not Friendship.objects.exists()


def test_the_friends_page_offers_the_saved_terms_for_a_challenge(mia):
    mia.post("/play/bot/", {"rounds": 3, "jokers": "on"})

    assert 'id="chosen-terms">Best of three · Jokers<' in mia.get("/friends/").text


def test_remove_asks_first_and_names_only_a_friend(mia, leo, outsider):
    befriend(mia, leo)
    path = f"/friends/{leo.user.pk}/remove/"

    assert f'href="{path}"' in mia.get("/friends/").text
    assert "Stop being friends with leo?" in without_name_tags(mia.get(path))
    assert outsider.get(path).url == "/friends/"
    assert Friendship.objects.exists()
    mia.post(path)
    assert not Friendship.objects.exists()
