"""The result sheet's live part."""

import pytest
from django.test import Client
from django.utils import timezone

from games.models import Match, Round, Series
from games.results import ratings
from games.table import commands as c
from tests.site.conftest import Person, answer, befriend, played


def after(person, series, match=1):
    return person.get(f"/t/{series.pk}/after/", {"match": match})


def points(person):
    return ratings.latest([person.user.pk])[person.user.pk].points


def test_each_player_sees_what_that_match_did_to_their_rating(mia, leo):
    first, _ = played(mia, leo, 0, 0, 0, 0)
    high, low = points(mia), points(leo)
    second, _ = played(mia, leo, 1, 1, 1, 1)

    assert f">+{high - 1000}<" in after(mia, first).text
    assert f">-{1000 - low}<" in after(leo, first).text
    assert f"<strong>{points(mia)}</strong>" in after(mia, second).text
    assert f">-{high - points(mia)}<" in after(mia, second).text


def test_a_match_that_sql_lacks_is_to_be_asked_for_again_and_shows_no_figures(mia, leo):
    finished, _ = played(mia, leo, 0, 0, 0, 0)
    unfinished, _ = played(mia, leo, 0)

    for page in (after(mia, finished, match=2), after(mia, unfinished)):
        assert page.status_code == 202
        assert "Rating" not in page.text
        assert "Replay" not in page.text
        assert "Add as a friend" in page.text
    assert after(mia, finished).status_code == 200
    Series.objects.update(closed_at=timezone.now())
    assert after(mia, finished, match=2).status_code == 200


def test_the_replay_is_offered_only_if_a_round_was_finished(mia):
    nothing, _ = played(mia, "casual", then=c.Resign(0))
    series, _ = played(mia, "casual", 0, 1, then=c.Resign(0))

    assert after(mia, nothing).text.strip() == '<div id="after-match"></div>'
    assert Round.objects.get(number=2).get_absolute_url() in after(mia, series).text


@pytest.mark.parametrize(
    ("level", "winners", "offer"),
    [
        ("casual", (0, 1, 0, 0, 0), 'value="quick">Harder bot'),
        ("casual", (1, 1, 1, 1), 'value="gentle">Easier bot'),
        ("casual", (0, 1, 0, 1, 0, 0), None),
        ("casual", (0, 0, 0, 1, 1, 1), None),
        ("fierce", (0, 0, 0, 0), None),
        ("patient", (1, 1, 1, 1), None),
    ],
)
def test_a_clear_result_against_a_bot_offers_the_next_level(mia, level, winners, offer):
    page = after(mia, played(mia, level, *winners)[0]).text

    assert offer in page if offer else 'name="level"' not in page


def test_resigning_when_far_ahead_offers_no_other_level(mia):
    series, _ = played(mia, "casual", 0, 0, 0, then=c.Resign(0))

    assert Match.objects.get().winner == 1
    assert 'name="level"' not in after(mia, series).text


def test_a_friend_request_is_followed_from_both_sides(mia, leo):
    series, _ = played(mia, leo, 0, 0, 0, 0)
    mia.post(f"/t/{series.pk}/befriend/")
    assert "Friend request sent" in after(mia, series).text
    assert f"/friends/{mia.user.pk}/accept/" in after(leo, series).text

    answer(leo, "accept", mia)

    assert all("friends now" in after(person, series).text for person in (mia, leo))


def test_a_blocker_is_not_offered_a_friendship_and_the_other_sees_no_change(mia, leo):
    series, _ = played(mia, leo, 0, 0, 0, 0)
    before = after(leo, series).text

    mia.post("/friends/block/", {"name": "leo"})

    assert "friend" not in after(mia, series).text
    assert after(leo, series).text == before


def test_old_friends_are_told_nothing_and_a_guest_is_asked_to_sign_up(mia, leo):
    befriend(mia, leo)
    guest = Person("LuckyOtter1", is_guest=True)
    series, _ = played(mia, guest, 0, 0, 0, 0)

    assert "friend" not in after(mia, played(mia, leo, 0, 0, 0, 0)[0]).text
    assert "friend" not in after(mia, series).text
    assert f'?next=/t/{series.pk}/" data-signs-up>Sign up' in after(guest, series).text


def test_it_is_for_the_two_players_and_a_real_number(mia, leo, outsider):
    series, _ = played(mia, leo, 0, 0, 0, 0)

    assert {after(other, series).status_code for other in (outsider, Client())} == {404}
    assert {after(mia, series, bad).status_code for bad in ("", "x", "-1", "9" * 30)} == {404}
