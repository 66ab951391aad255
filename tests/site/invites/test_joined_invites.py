"""An invite brings its two players together until it expires, however often they miss."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Series
from games.results import records
from games.series.opening import MAX_TABLES
from games.table.results import ClosedBy, MatchStarted, TableClosed
from lobby.accounts import guests
from lobby.accounts.data.deletion import delete_account
from lobby.friends import presence
from lobby.invites import waiting_room
from lobby.models import Invite, User
from lobby.moderation import blocks
from lobby.moderation.known_players import KnownPlayer
from tests.site.conftest import (
    Person,
    befriend,
    challenge,
    on_front_page,
    played,
    without_name_tags,
)


def close(table, by=ClosedBy.IDLE, *, dealt=False):
    now = round(timezone.now().timestamp() * 1000)
    started = [MatchStarted(1, now, 1)] if dealt else []
    records.save(table.split("/")[2], [*started, TableClosed(2, now, by)])


def read(person, path):
    return without_name_tags(person.get(path))


@pytest.fixture
def link(mia):
    return mia.post("/play/friend/", {"handicap": 2}).url


@pytest.fixture
def table(leo, link):
    return leo.post(link).url


@pytest.fixture
def missed(table):
    close(table)
    return table


@pytest.mark.slow
def test_a_host_who_was_away_learns_on_any_page_that_the_friend_came(mia, leo, link, missed):
    at_bot = mia.post("/play/bot/").url

    for path in ("/", link):
        assert "leo said yes to your invite" in read(mia, path)
        assert "Your game with mia is still on" in read(leo, path)
    for path in ("/history/", "/alerts/", f"{at_bot}notices/"):
        assert f'href="{link}"' in read(mia, path)
    assert f'href="{link}"' not in read(mia, link)
    assert Series.objects.filter(bot_level="").count() == 1


def test_either_opens_another_table_on_the_same_terms_again_and_again(mia, leo, link, missed):
    seen = {missed}
    for first, second in [(mia, leo), (leo, mia)]:
        table = first.post(link).url

        assert second.get(link).url == second.post(link).url == table not in seen
        series = Series.objects.open().get()
        assert (series.player_0, series.player_1, series.handicap) == (mia.user, leo.user, 2)
        seen.add(table)
        close(table)


def test_the_seat_stays_the_friends(outsider, client, link, missed):
    for other in (outsider, client):
        assert "already been used" in other.post(link).text
        assert other.post(f"{link}cancel/").status_code == 404
        assert other.get(f"{missed}whereabouts/").status_code == 404
    assert not Series.objects.open().exists()


def test_a_page_left_open_at_an_old_table_is_led_to_the_newest(mia, leo, link, table):
    assert leo.get(f"{table}whereabouts/?closed").status_code == 202
    close(table)
    assert leo.get(f"{table}whereabouts/?closed").url == link

    newest = mia.post(link).url

    assert leo.get(f"{table}whereabouts/?closed", follow=True).redirect_chain[-1][0] == newest


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "told"),
    [
        ("away", "mia isn\N{RIGHT SINGLE QUOTATION MARK}t on Speed right now"),
        ("lobby", "mia has Speed open now"),
        ("bot", "mia is in another game"),
    ],
)
def test_each_is_told_where_the_other_is(mia, leo, link, table, place, told):
    if place != "away":
        at = played(mia, "gentle")[0].pk if place == "bot" else None
        presence.publish("process", {mia.user.pk: at})

    assert told in read(leo, f"{table}whereabouts/")
    assert told in read(leo, "/")
    close(table)
    assert told in read(leo, link)
    assert told in read(leo, "/")


def test_the_front_page_says_that_the_friend_is_at_the_table(mia, leo, outsider, table):
    presence.publish("process", {leo.user.pk: Series.objects.get().pk})

    assert "leo is at the table!" in read(mia, "/")
    assert waiting_room.partner_ids(leo.user.pk, outsider.user.pk) == {mia.user.pk}


def test_a_challenge_is_kept_in_the_same_way(mia, leo):
    befriend(mia, leo)
    invite = challenge(mia, leo).url
    close(leo.post(invite).url)

    assert (
        mia.post(invite).url
        == leo.get(invite).url
        == Series.objects.open().get().get_absolute_url()
    )


def test_two_who_have_played_can_use_the_link_again_but_are_not_reminded(mia, link, table):
    close(table, dealt=True)

    assert on_front_page(mia, "joined") == []
    assert mia.get(f"{table}whereabouts/?closed").status_code == 200
    assert "Play leo again?" in read(mia, link)
    assert mia.post(link).url == Series.objects.open().get().get_absolute_url()


def test_two_links_between_the_same_two_lead_to_one_table(mia, leo, link, missed):
    other = leo.post("/play/friend/").url
    close(mia.post(other).url)
    assert len(on_front_page(mia, "joined")) == 1

    assert mia.post(link).url == leo.post(other).url
    assert on_front_page(mia, "joined") == []


ENDINGS = {
    "expired": (lambda mia, leo, link: Invite.objects.update(expires_at=timezone.now()), "expired"),
    "called off by the host": (lambda mia, leo, link: mia.post(f"{link}cancel/"), "cancelled"),
    "called off by the friend": (lambda mia, leo, link: leo.post(f"{link}cancel/"), "cancelled"),
    "blocked": (
        lambda mia, leo, link: blocks.block(leo.user, KnownPlayer.by_name(mia.user)),
        "cancelled",
    ),
    "deleted": (lambda mia, leo, link: delete_account(leo.user), "account has been closed"),
    "banned": (
        lambda mia, leo, link: User.objects.filter(pk=leo.user.pk).update(is_active=False),
        "account has been closed",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("ending", ENDINGS)
def test_it_ends_and_says_why(mia, leo, link, missed, ending):
    end, why = ENDINGS[ending]

    end(mia, leo, link)

    response = mia.post(link)
    assert (response.status_code, why in response.text) == (410, True)
    assert on_front_page(mia, "joined") == []
    assert mia.get(f"{missed}whereabouts/?closed").status_code == 200
    assert not Series.objects.open().exists()


@pytest.mark.parametrize("by", [ClosedBy.PLAYER, ClosedBy.STAFF])
def test_a_table_that_was_closed_on_purpose_stays_closed(mia, link, table, by):
    close(table, by)

    assert mia.post(link).url == table
    assert on_front_page(mia, "joined") == []


def test_a_seat_given_to_a_bot_is_not_offered_again(mia, link):
    table = mia.post(f"{link}bot/").url
    close(table)

    assert mia.post(link).url == table


def test_a_player_with_too_many_games_is_told_so(mia, outsider, link, missed):
    for _ in range(MAX_TABLES):
        played(mia, outsider)

    assert "10 games going" in mia.post(link, follow=True).text
    assert Series.objects.open().count() == MAX_TABLES


def test_old_guests_are_kept_while_their_link_lasts():
    long_ago = timezone.now() - guests.UNUSED_LIFE - timedelta(days=1)
    host, friend = (Person(name, is_guest=True, date_joined=long_ago) for name in ("one", "two"))
    close(friend.post(host.post("/play/friend/").url).url)

    assert guests.clear_unused() == 0
    Invite.objects.update(expires_at=timezone.now())
    assert guests.clear_unused() == 2


def test_two_who_join_each_others_links_meet_at_one_table(mia, leo, link, table):
    other_link = leo.post("/play/friend/", {"rounds": 3}).url
    page = mia.get(other_link).text

    assert ("already joined your game" in page, "Best of three</" in page) == (True, False)
    assert mia.post(other_link).url == table
    assert {each.get(path).url for each in (mia, leo) for path in (link, other_link)} == {table}
    assert Series.objects.count() == len(waiting_room.expected(mia.user)) == 1

    close(table)
    assert len(waiting_room.missed(mia.user)) == 1
    assert leo.post(other_link).url == mia.get(link).url != table


def test_calling_off_a_shared_table_ends_both_links(mia, leo, link, table):
    mia.post(other_link := leo.post("/play/friend/").url)
    close(table)

    mia.post(f"{link}cancel/")

    assert waiting_room.missed(leo.user) == []
    assert leo.post(other_link).status_code == 410
