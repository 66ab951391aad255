from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.history import profiles
from games.history.opponents import NO_RECORD, HeadToHead
from games.models import Rating
from games.models.ratings import PROVISIONAL_MATCHES
from games.results import ratings
from lobby.accounts.views.base import player_of
from lobby.friends.friends import friends_of
from lobby.models import User


class Place(NamedTuple):
    """A line of the leaderboard."""

    user: User
    rating: Rating | None
    record: HeadToHead | None


@require_safe
@login_required
def page(request: HttpRequest) -> HttpResponse:
    user = player_of(request)
    people, bots, variants = profiles.of(user.pk)
    friends = friends_of(user.pk)
    rated = ratings.latest([user.pk, *(friend.pk for friend in friends)])
    board = [Place(user, rated.get(user.pk), None)] + [
        Place(friend, rated.get(friend.pk), people.by_opponent.get(friend.pk, NO_RECORD))
        for friend in friends
    ]
    board.sort(key=lambda place: -place.rating.points if place.rating else 0)
    context = {
        "rating": rated.get(user.pk),
        "rating_chart": profiles.rating_chart(user.pk) if user.pk in rated else None,
        "provisional_matches": PROVISIONAL_MATCHES,
        "board": board if friends else [],
        "people": people,
        "bots": bots,
        "variants_with_people": [each for each in variants if not each.with_bots],
        "variants_with_bots": [each for each in variants if each.with_bots],
    }
    return render(request, "lobby/profile.html", context)
