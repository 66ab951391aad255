"""Two people who have met only under aliases: strangers, who can still block and report."""

import pytest

from games.models import Series
from lobby.accounts.data.deletion import delete_account
from lobby.friends import friends
from lobby.models import Block, FriendRequest, Report
from lobby.moderation import blocks, player_tokens
from lobby.moderation.known_players import KnownPlayer
from tests.site.accounts.conftest import Guest, sign_in
from tests.site.arranged import arrange, played_in_room
from tests.site.conftest import answer, befriend, played, without_name_tags
from tests.site.moderation.test_players import JSON, shown, shown_on


def as_alias(viewer, other, alias="Pickle"):
    known = KnownPlayer(other.user, alias, True)
    return f"/players/{player_tokens.token_for(viewer.user, known)}/"


def blocked_names(person):
    return [known.name for known in person.get("/players/").context["blocked"]]


def test_neither_can_ask_the_other_to_be_a_friend(mia, leo):
    series = played_in_room(mia, leo, 0, 0, 0, 0)

    assert "friend" not in mia.get(f"/t/{series.pk}/after/", {"match": 1}).text
    assert mia.post(f"/t/{series.pk}/befriend/").status_code == 404
    for page in ("/friends/", series.get_absolute_url()):
        refused = mia.post(f"{shown_on(mia, page)}request/", headers=JSON)
        assert refused.json() == {"message": "You can't add a friend from a room."}
    assert not FriendRequest.objects.exists()


def test_it_does_not_count_as_having_played(mia, leo):
    played_in_room(mia, leo, 0)
    mia.post("/friends/request/", {"name": "leo"})

    leo.post("/friends/who-can-ask/", {"who": "opponents"})

    assert mia.post("/friends/request/", {"name": "leo"}).status_code == 400
    assert not FriendRequest.objects.filter(pending=True).exists()


def test_a_guessed_name_finds_no_match_in_history(mia, leo):
    played_in_room(mia, leo, 0, 0, 0, 0)
    assert mia.get("/history/", {"opponent": "leo"}).status_code == 400

    played(mia, leo, 1, 1, 1, 1)

    page = mia.get("/history/", {"opponent": "leo"})
    assert "Pickle" not in page.text
    assert page.context["opponent"].record == (0, 1, 0)


def test_a_friends_record_leaves_out_matches_under_aliases(mia, leo):
    befriend(mia, leo)
    played_in_room(mia, leo, 0, 0, 0, 0)

    assert mia.get("/friends/").context["friends"][0].record.matches == 0
    assert {place.record for place in mia.get("/profile/").context["board"]} == {None, (0, 0, 0)}


@pytest.mark.parametrize("page", ["table", "match", "list"])
def test_an_alias_is_blocked_and_unblocked_wherever_it_shows(mia, leo, page):
    series = played_in_room(mia, leo, 0)
    paths = {
        "table": series.get_absolute_url(),
        "match": series.matches.get().get_absolute_url(),
        "list": "/players/",
    }

    said = mia.post(f"{shown_on(mia, paths[page])}block/", headers=JSON).json()

    assert said == {"message": "Pickle is blocked."}
    assert Block.objects.between(leo.user.pk, mia.user.pk).exists()
    assert blocked_names(mia) == ["Pickle"]
    mia.post(f"{shown_on(mia, '/players/')}unblock/")
    assert not Block.objects.exists()


def test_a_block_by_name_and_one_by_alias_say_nothing_of_each_other(mia, leo):
    mia.post(f"{as_alias(mia, leo)}block/")
    assert not mia.get(shown(mia, leo)).context["is_blocked"]

    mia.post("/friends/block/", {"name": "leo"})
    assert blocked_names(mia) == ["leo", "Pickle"]

    answer(mia, "unblock", leo)
    assert blocked_names(mia) == ["Pickle"]
    assert Block.objects.between(mia.user.pk, leo.user.pk).exists()


@pytest.mark.parametrize("sender_blocks", [True, False])
def test_a_block_by_alias_holds_a_request_back_and_the_sender_cannot_tell(mia, leo, sender_blocks):
    blocker, blocked = (mia, leo) if sender_blocks else (leo, mia)
    blocker.post(f"{as_alias(blocker, blocked)}block/")

    asked = mia.post("/friends/request/", {"name": "leo"}, follow=True)

    assert "You asked leo." in without_name_tags(asked)
    assert not leo.get("/friends/").context["requests"]
    assert leo.get("/accounts/data.json").json()["requests"] == []
    answer(leo, "accept", mia)
    leo.post("/friends/request/", {"name": "mia"})
    assert not friends.are_friends(mia.user.pk, leo.user.pk)


def test_only_a_block_by_alias_closes_an_undealt_table_with_aliases(mia, leo):
    arrange(mia, leo)

    mia.post("/friends/block/", {"name": "leo"})
    assert not Series.objects.get().close_ordered

    mia.post(f"{as_alias(mia, leo)}block/")
    assert Series.objects.get().close_ordered


def test_blocked_pairs_gives_each_pair_among_the_users_once(
    mia, leo, outsider, django_assert_num_queries
):
    one, two, three = (each.user for each in (mia, leo, outsider))
    blocks.block(two, KnownPlayer.by_name(one))
    blocks.block(one, KnownPlayer(two, "Pickle", True))
    blocks.block(three, KnownPlayer(two, "Pickle", True))

    with django_assert_num_queries(1):
        assert Block.objects.pairs_among([one.pk, two.pk]) == [(one.pk, two.pk)]
    assert Block.objects.pairs_among([two.pk, three.pk]) == [(two.pk, three.pk)]
    assert Block.objects.pairs_among([one.pk, three.pk]) == []


def test_an_alias_token_is_read_only_for_the_viewer_it_was_made_for(mia, leo, outsider):
    known = KnownPlayer(leo.user, "Pickle", True)
    token = player_tokens.token_for(mia.user, known)

    assert player_tokens.read(mia.user, token) == known
    assert outsider.get(f"/players/{token}/").status_code == 302


def test_a_block_and_a_report_follow_a_guest_to_their_account_under_the_alias(mia, leo):
    guest = Guest()
    played_in_room(mia, guest, 0)
    for action in ("block", "report"):
        mia.post(f"{shown_on(mia, '/friends/')}{action}/")

    sign_in(guest, "leo", guest_games="keep")

    assert Block.objects.between(mia.user.pk, leo.user.pk).exists()
    assert blocked_names(mia) == ["Pickle"]
    report = Report.objects.get()
    assert (report.player, report.name, report.is_alias) == (leo.user, "Pickle", True)


def test_replacing_an_alias_with_one_that_is_blocked_too_leaves_one_block(mia, leo):
    for alias in ("Pickle", "Gherkin"):
        blocks.block(mia.user, KnownPlayer(leo.user, alias, True))

    blocks.replace_alias(leo.user, "Pickle", "Gherkin")

    assert blocked_names(mia) == ["Gherkin"]


def test_an_alias_is_deleted_with_its_account(mia, leo):
    played_in_room(mia, leo, 0)

    delete_account(leo.user)

    assert Series.objects.values_list("alias_0", "alias_1").get() == ("Comet", "")
    assert "v Former player" in without_name_tags(mia.get("/history/"))
