"""Blocking and reporting a player whose name a page shows."""

import re

import pytest
from django.test import Client

from games.models import Series
from lobby.accounts.data.deletion import delete_account
from lobby.friends import friends
from lobby.models import Block, FriendRequest, Report, User
from lobby.moderation import player_tokens, reports
from lobby.moderation.known_players import KnownPlayer
from lobby.views.players import BLOCKS
from tests.site.accounts.conftest import Guest, sign_in, sign_up
from tests.site.conftest import Person, befriend, played, without_name_tags

JSON = {"Accept": "application/json"}


def shown_on(viewer, path):
    """The address of the one player whom this page offers to block or report."""
    [address] = set(re.findall(r'"(/players/[^/"]+/)', viewer.get(path).text))
    return address


def shown(viewer, other):
    return f"/players/{player_tokens.token_for(viewer.user, KnownPlayer.by_name(other.user))}/"


def rename(person, name):
    assert person.post("/accounts/name/", {"username": name}).status_code == 302


def blocks():
    return {(block.blocker, block.blocked) for block in Block.objects.all()}


def filed():
    return [(each.reporter, each.player, each.name) for each in Report.objects.order_by("pk")]


@pytest.mark.parametrize("known_as", ["a friend", "an opponent"])
def test_block_finds_the_player_after_their_name_has_changed_hands(mia, leo, outsider, known_as):
    befriend(mia, leo) if known_as == "a friend" else played(mia, leo, 0)
    [page] = re.findall(r'href="(/players/[^/"]+/)"', mia.get("/friends/").text)
    rename(leo, "leon")
    rename(outsider, "leo")

    assert mia.post(f"{page}block/").url == "/friends/"

    assert blocks() == {(mia.user, leo.user)}


def test_add_finds_the_player_after_their_name_has_changed_hands(mia, leo, outsider):
    played(mia, leo, 0)
    [button] = re.findall(r'formaction="([^"]+/request/)"', mia.get("/friends/").text)
    rename(leo, "leon")
    rename(outsider, "leo")

    mia.post(button)

    assert FriendRequest.objects.get().recipient == leo.user


def test_a_request_that_is_renamed_and_taken_back_is_reported_as_it_was_shown(mia):
    pest = Person("add me on snap")
    pest.post("/friends/request/", {"name": "mia"})
    address = shown_on(mia, "/")
    rename(pest, "nice")
    pest.post(f"/friends/{mia.user.pk}/withdraw/")

    assert "add me on snap" in mia.get(address).text
    for action in ("report", "report", "block"):
        page = mia.post(f"{address}{action}/", {"from_player": ""}, follow=True)

    assert filed() == [(mia.user, pest.user, "add me on snap")]
    assert blocks() == {(mia.user, pest.user)}
    assert "You have reported this name" in page.text
    assert f"{address}unblock/" in page.text


def test_a_typed_name_can_be_reported(mia, leo):
    assert mia.post("/friends/report/", {"name": " LEO "}).url == "/friends/"
    for name in ("nobody", "mia", ""):
        assert mia.post("/friends/report/", {"name": name}).status_code == 400

    assert filed() == [(mia.user, leo.user, "leo")]


@pytest.mark.slow
def test_two_guests_can_be_parted_and_reported_from_every_page_that_names_one():
    one, other = Guest(), Guest()
    series, _ = played(one, other, 0, 0, 0, 0)
    invite = other.post("/play/friend/").url
    match = series.matches.get().get_absolute_url()

    for path in (series.get_absolute_url(), match, invite, "/players/"):
        address = shown_on(one, path)
        assert one.post(f"{address}report/").url == one.post(f"{address}block/").url == "/players/"
        assert one.post(invite).status_code == 403
        assert one.get("/players/").context["blocked"] == [KnownPlayer.by_name(other.user)]
        one.post(f"{address}unblock/")
        assert blocks() == set()

    assert filed() == [(one.user, other.user, str(other.user))]
    assert "/players/" in one.get("/profile/").text


def test_an_account_sees_guests_among_its_opponents_and_blocks_but_cannot_befriend_them(mia):
    guest = Guest()
    played(mia, guest, 0)
    address = shown_on(mia, "/friends/")

    assert f"{address}request/" not in mia.get("/friends/").text
    assert mia.post(f"{address}request/", headers=JSON).status_code == 400
    assert guest.post(f"{shown(guest, mia)}request/", headers=JSON).status_code == 400
    mia.post(f"{address}block/")
    sign_up(guest, "sam", guest_games="keep")

    assert mia.get("/friends/").context["blocked"] == [KnownPlayer(guest.user, "sam")]
    assert guest.post("/friends/request/", {"name": "mia"}).status_code == 400


def test_there_is_nobody_to_block_at_a_bots_table_or_in_other_peoples_matches(mia, leo):
    with_bot, _ = played(mia, "casual", 0)
    match = played(mia, leo, 0)[0].matches.get()
    pages = [
        mia.get(with_bot.get_absolute_url()),
        mia.get(with_bot.matches.get().get_absolute_url()),
        Person("boss", is_staff=True).get(match.get_absolute_url()),
        Client().get(mia.post("/play/friend/").url),
    ]

    assert [(page.status_code, "/players/" in page.text) for page in pages] == [(200, False)] * 4


def test_a_token_works_only_for_the_player_who_was_shown_it(mia, leo, outsider):
    for address in (shown(mia, leo), f"/players/{leo.user.pk}/", "/players/é:%00/"):
        for page in (
            outsider.get(address, follow=True),
            outsider.post(f"{address}block/", follow=True),
        ):
            assert "out of date" in page.text
            assert ">leo<" not in page.text
        assert Client().post(f"{address}report/").url.startswith("/accounts/login/")

    assert mia.post(f"{shown(mia, leo)}ban/").status_code == 404
    assert (blocks(), filed()) == (set(), [])


@pytest.mark.slow
@pytest.mark.parametrize("action", ["block", "unblock", "report", "request"])
def test_acting_on_a_player_who_has_left_says_so(mia, leo, action):
    series, _ = played(mia, leo, 0)
    addresses = shown(mia, leo), shown_on(mia, series.get_absolute_url())
    delete_account(leo.user)

    for address in addresses:
        page = mia.post(f"{address}{action}/", {"from_player": ""}, follow=True)
        assert without_name_tags(page).count("here any more") == 1


def test_reports_are_limited_for_a_player_and_an_address_but_blocking_still_works(mia, leo):
    def report(reporter, number):
        leo.user.username = f"leo{number}"
        return reporter.post(f"{shown(reporter, leo)}report/", headers=JSON)

    most = reports.BY_PLAYER.most
    assert {report(mia, number).status_code for number in range(most)} == {200}
    assert report(mia, 0).status_code == 200
    assert "Too many tries" in report(mia, most).json()["message"]
    assert mia.post(f"{shown(mia, leo)}report/").status_code == 429
    assert mia.post(f"{shown(mia, leo)}block/", headers=JSON).status_code == 200

    for _ in range(reports.BY_ADDRESS.most - most):
        reports.BY_ADDRESS.spend("127.0.0.1")
    assert report(Guest(), 0).status_code == 429
    assert Report.objects.count() == most


@pytest.mark.slow
def test_blocks_are_limited_but_unblocking_is_not(mia, leo):
    for _ in range(BLOCKS.most):
        mia.post(f"{shown(mia, leo)}block/")

    assert mia.post(f"{shown(mia, leo)}block/").status_code == 429
    mia.post(f"{shown(mia, leo)}unblock/")
    assert blocks() == set()


def test_blocks_and_reports_follow_a_guest_to_an_account(mia, leo, outsider):
    guest = Guest()
    befriend(mia, leo)
    for one, other in ((guest, outsider), (mia, outsider), (leo, guest)):
        for action in ("block", "report"):
            one.post(f"{shown(one, other)}{action}/")

    sign_in(guest, "mia", guest_games="keep")

    assert not User.objects.filter(pk=guest.user.pk).exists()
    assert blocks() == {(mia.user, outsider.user), (leo.user, mia.user)}
    assert filed() == [(mia.user, outsider.user, "outsider"), (leo.user, mia.user, str(guest.user))]
    assert not friends.are_friends(mia.user.pk, leo.user.pk)


def test_a_guest_can_sign_in_to_the_account_that_they_blocked_and_reported(mia):
    guest = Guest()
    played(mia, guest, 0)
    for one, other in ((mia, guest), (guest, mia)):
        for action in ("block", "report"):
            one.post(f"{shown(one, other)}{action}/")
    before = blocks(), filed()

    assert sign_in(guest, "mia", guest_games="keep").status_code == 302

    assert (blocks(), filed()) == before


def test_block_at_a_table_follows_a_guest_who_has_since_signed_in(mia, leo):
    guest = Guest()
    table = guest.post(mia.post("/play/friend/").url).url
    address = shown_on(mia, table)
    sign_in(guest, "leo", guest_games="keep")

    mia.post(f"{address}block/")

    assert blocks() == {(mia.user, leo.user)}
    assert Series.objects.get().close_ordered


def test_the_download_has_a_players_own_reports_and_not_those_about_them(mia, leo):
    mia.post(f"{shown(mia, leo)}report/")

    [made] = mia.get("/accounts/data.json").json()["reports"]

    assert (made["name"], made["closed_at"]) == ("leo", None)
    assert leo.get("/accounts/data.json").json()["reports"] == []


def test_a_report_outlives_its_reporter_but_not_the_player_it_names(mia, leo):
    mia.post(f"{shown(mia, leo)}report/")

    delete_account(mia.user)
    assert filed() == [(None, leo.user, "leo")]

    delete_account(leo.user)
    assert filed() == []
