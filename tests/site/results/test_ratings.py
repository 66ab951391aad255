import pytest
from openskill.models import PlackettLuce

from games.models import Match, Rating
from games.results import ratings, records
from games.table import commands as c
from lobby.accounts.data.deletion import delete_account
from tests.site.conftest import Person, befriend, played

pytestmark = pytest.mark.postgresql


def beats(winner, loser):
    return played(winner, loser, then=c.Resign(1))[0].matches.get()


def skill(*people):
    found = ratings.latest([person.user.pk for person in people])
    return [(r.mu, r.sigma, r.matches) if (r := found.get(p.user.pk)) else None for p in people]


def test_a_win_and_a_draw_are_rated_as_openskill_rates_them_and_only_once(mia, leo):
    model = PlackettLuce()
    after_win = model.rate([[model.rating()], [model.rating()]], ranks=[0, 1])
    after_draw = model.rate(after_win, ranks=[0, 0])

    series, game = played(leo, mia, 1, 1, 1, 1)
    records.save(series.pk, game.table.unsaved)
    assert [rating.points for rating in Rating.objects.order_by("pk")] == [895, 1105]
    played(mia, leo, 0, 1, 0, 1, 0, 1)

    assert skill(mia, leo) == [(rating.mu, rating.sigma, 2) for [rating] in after_draw]
    assert 25 < after_draw[0][0].mu < after_win[0][0].mu


def test_bots_guests_handicaps_and_unfinished_matches_are_not_rated(mia, leo):
    played(mia, "casual", then=c.Resign(1))
    beats(mia, Person("guest", is_guest=True))
    played(mia, leo, then=c.Resign(1), handicap=1)
    played(mia, leo, 0, then=c.Close())
    played(mia, leo, 0)

    assert not Rating.objects.exists()


def test_a_rating_is_provisional_for_nine_matches_and_always_positive(mia, leo):
    for _ in range(10):
        beats(mia, leo)

    marks = [r.is_provisional for r in Rating.objects.filter(player=mia.user).order_by("pk")]
    assert marks == [True] * 9 + [False]
    assert Rating(mu=-50).points == 100


@pytest.mark.slow
@pytest.mark.parametrize("struck", range(5))
def test_voiding_gives_the_ratings_of_a_world_without_that_match(struck):
    games = [(0, 1), (1, 2), (3, 4), (2, 3), (0, 4)]
    here, there = (
        [Person(f"{world}{letter}") for letter in "acdef"] for world in ("here", "there")
    )
    matches = [beats(here[a], here[b]) for a, b in games]
    for a, b in games[:struck] + games[struck + 1 :]:
        beats(there[a], there[b])
    delete_account(here.pop(2).user)  # Their matches still link the others.
    there.pop(2)

    assert ratings.void(matches[struck])

    assert skill(*here) == skill(*there)
    assert not ratings.void(matches[struck])


def test_a_match_in_play_cannot_be_voided(mia, leo):
    played(mia, leo, 0)

    assert not ratings.void(Match.objects.get())


def test_the_leaderboard_holds_the_player_and_their_friends_best_first(mia, leo, outsider):
    newcomer = Person("newcomer")
    for friend in (newcomer, leo):
        befriend(mia, friend)
    beats(outsider, leo)
    beats(leo, mia)

    board = mia.get("/profile/").context["board"]

    assert [(str(place.user), place.record) for place in board] == [
        ("leo", (0, 1, 0)),
        ("mia", None),
        ("newcomer", (0, 0, 0)),
    ]
