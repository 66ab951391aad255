"""Challenges, and what the front page shows."""

import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from games.models import Series
from games.rules.ruleset import Ruleset
from lobby.accounts.data.deletion import delete_account
from lobby.friends import presence
from lobby.friends.presence import Status
from lobby.models import Invite, Presence, User
from lobby.views import overview
from tests.site.conftest import (
    Person,
    befriend,
    challenge,
    on_front_page,
    played,
    without_name_tags,
)


@pytest.fixture
def pals(mia, leo):
    befriend(mia, leo)


def test_a_challenge_is_shown_to_the_friend_on_any_page_and_only_they_take_it(
    pals, mia, leo, outsider, client
):
    invite = challenge(mia, leo, handicap=-2).url

    for page in ("/", "/history/", "/alerts/"):
        assert "mia challenges you" in without_name_tags(leo.get(page))
    assert "Cards: mia 18, you 22" in without_name_tags(leo.get("/"))
    assert [each.post(invite).status_code for each in (outsider, client)] == [403, 403]
    assert leo.post(invite).url == mia.get(invite).url == Series.objects.get().get_absolute_url()


def test_a_table_brings_news_of_other_games_with_people_and_of_challenges(pals, mia, leo, client):
    at_bot = mia.post("/play/bot/").url
    with_leo = leo.post(mia.post("/play/friend/").url).url
    assert "table-notice" not in mia.get(f"{with_leo}notices/").text
    assert with_leo in mia.get(f"{at_bot}notices/").text

    invite = challenge(leo, mia, decider="on").url

    assert invite in mia.get(f"{at_bot}notices/").text
    for other in (leo, client):
        assert "table-notice" not in other.get(f"{at_bot}notices/").text


@pytest.mark.parametrize(
    ("playing", "told"), [(None, "offline"), (True, "in a game"), (False, "Waiting for them")]
)
def test_the_challenger_is_told_where_the_friend_is(pals, mia, leo, playing, told):
    presence.publish(
        "process", {} if playing is None else {leo.user.pk: uuid4() if playing else None}
    )

    assert told in mia.get(challenge(mia, leo).url).text


def test_a_challenges_own_page_shows_it_once_and_can_decline_it(pals, mia, leo, outsider):
    befriend(outsider, leo)
    invite, _ = challenge(mia, leo).url, challenge(outsider, leo)

    page = without_name_tags(leo.get(invite))
    alerts = without_name_tags(leo.get(re.search('id="alerts".*?data-live="(.*?)"', page)[1]))

    assert (page.count("mia challenges you"), alerts.count("mia challenges you")) == (1, 0)
    assert "outsider challenges you" in alerts
    assert page.count(f'formaction="{invite}cancel/"') == 1


@pytest.mark.slow
@pytest.mark.parametrize("deleted", [True, False])
def test_a_waiting_room_ends_when_the_friend_is_deleted_or_banned(
    pals, mia, leo, outsider, deleted
):
    invite = challenge(mia, leo).url

    if deleted:
        delete_account(leo.user)
    else:
        User.objects.filter(pk=leo.user.pk).update(is_active=False)

    assert "account has been closed" in mia.get(invite).text
    assert mia.get(invite).status_code == outsider.post(invite).status_code == 410
    assert not mia.get("/").context["invites"]
    assert not Series.objects.exists()


def test_only_a_friend_can_be_challenged(mia, outsider):
    assert challenge(outsider, mia).status_code == challenge(mia, mia).status_code == 400


def test_a_declined_challenge_tells_its_host(pals, mia, leo):
    invite = challenge(mia, leo).url

    leo.post(f"{invite}cancel/")

    assert "leo can\N{RIGHT SINGLE QUOTATION MARK}t play just now" in without_name_tags(
        mia.get(invite)
    )
    assert "challenges you" not in leo.get("/").text


def test_after_three_declines_the_host_waits_an_hour_but_can_be_challenged(pals, mia, leo):
    for _ in range(3):
        leo.post(f"{challenge(mia, leo).url}cancel/")

    assert "Try later" in challenge(mia, leo).text
    assert not Invite.objects.open().exists()
    assert mia.post(f"{challenge(leo, mia).url}cancel/").url == "/"

    Invite.objects.update(cancelled_at=timezone.now() - timedelta(hours=1))
    assert challenge(mia, leo).status_code == 302


def test_friends_who_challenge_each_other_get_one_table_however_often_they_tap(pals, mia, leo):
    responses = [challenge(a, b) for a, b in [(mia, leo), (mia, leo), (leo, mia), (leo, mia)]]

    assert (Invite.objects.count(), Series.objects.count()) == (1, 1)
    assert leo.get(responses[-1].url).context["series"] == Series.objects.get()


def test_a_crossed_challenge_on_other_terms_is_shown_before_it_is_accepted(pals, mia, leo):
    invite = challenge(mia, leo, handicap=-5).url

    assert challenge(leo, mia).url == invite
    assert not Series.objects.exists()


def test_friends_are_listed_with_their_status_and_the_head_to_head(pals, mia, leo):
    played(mia, leo, 0, 0, 0, 0)
    played(leo, mia, 1, 1, 1, 1)
    played(leo, mia, 0, 0, 0, 0)
    played(mia, leo, 0, 1, 0, 1, 0, 1)
    played(mia, leo, 0)
    presence.publish("one", {leo.user.pk: None})
    presence.publish("another", {leo.user.pk: uuid4()})

    [hers], [his] = overview.friends_of(mia.user), overview.friends_of(leo.user)
    assert (hers.user, hers.status, hers.record) == (leo.user, Status.PLAYING, (2, 1, 1))
    assert (his.user, his.status, his.record) == (mia.user, Status.OFFLINE, (1, 2, 1))
    assert "Won 2, lost 1, drew 1" in mia.get("/friends/").text


def test_the_front_page_has_who_waits_then_who_is_online_then_the_latest_opponents(mia):
    waiting, online, away, never_played = friends = [Person(name) for name in "abcd"]
    guest, stranger, blocked = Person("guest", is_guest=True), Person("s"), Person("x")
    for friend in friends:
        befriend(mia, friend)
    for opponent in (online, waiting, stranger, away, blocked, guest):
        played(opponent, mia, 0, rules=Ruleset(1))
    mia.post("/friends/block/", {"name": "x"})
    stranger.post("/friends/block/", {"name": "mia"})
    presence.publish("process", {online.user.pk: None, stranger.user.pk: None})
    challenge(waiting, mia)
    (asking := Person("e")).post("/friends/request/", {"name": "mia"})

    page = mia.get("/").context

    shown = [(row.kind, row.user_id) for row in page["rows"]]
    people = [("person", each.user.pk) for each in (online, guest, away, stranger, never_played)]
    people.insert(1, ("request", asking.user.pk))
    assert shown == [("challenge", waiting.user.pk), *people]
    assert [each.user for each in on_front_page(mia, "person") if not each.status] == [online.user]
    assert "No turns" not in mia.get("/").text
    assert "No turns" in Person("new").get("/").text


def test_presence_that_a_dead_process_left_expires_and_is_cleared_by_another(mia):
    presence.publish("dead", {mia.user.pk: uuid4()})
    Presence.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert presence.statuses([mia.user.pk]) == {mia.user.pk: Status.OFFLINE}
    assert presence.publish("alive", {}) == {mia.user.pk}
    assert not Presence.objects.exists()


def test_the_lobby_offers_the_way_back_to_a_game_in_play_only(mia, leo):
    played(mia, leo, 0, 0, 0, 0)
    assert "Back to your game" not in mia.get("/").text

    series, _ = played(mia, leo, 0)

    assert on_front_page(mia, "game") == [((series, "leo"), None)]
    assert "Back to your game with mia" in without_name_tags(leo.get("/history/"))


def test_the_lobby_remembers_the_last_bot(mia):
    assert mia.get("/").context["level"] == "casual"

    mia.post("/play/bot/", {"level": "gentle"})

    assert mia.get("/").context["level"] == "gentle"


def test_a_live_part_with_nothing_to_show_is_empty_even_of_white_space(mia):
    front = mia.get("/").text + mia.get("/history/").text
    notices = mia.get(mia.post("/play/bot/").url + "notices/").text

    for part in ("people", "invites", "alerts", "notices"):
        assert re.search(f'<div id="{part}"[^>]*></div>', front + notices), part
