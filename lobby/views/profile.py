from typing import NamedTuple

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games import profiles, ratings
from games.history import HeadToHead
from games.models import Rating
from games.models.ratings import PROVISIONAL_MATCHES
from lobby import overview
from lobby.models import User
from lobby.views.access import account_of


class Place(NamedTuple):
    """A line of the leaderboard."""

    user: User
    rating: Rating | None
    record: HeadToHead | None


@require_safe
@login_required
def page(request: HttpRequest) -> HttpResponse:
    user = account_of(request)
    friends = overview.friends_of(user)
    rated = ratings.latest([user.pk, *(friend.user.pk for friend in friends)])
    players = [(user, None), *((friend.user, friend.record) for friend in friends)]
    board = [Place(player, rated.get(player.pk), record) for player, record in players]
    board.sort(key=lambda place: -place.rating.points if place.rating else 0)
    context = {
        "rating": rated.get(user.pk),
        "rating_chart": profiles.rating_chart(user.pk),
        "provisional_matches": PROVISIONAL_MATCHES,
        "board": board if friends else [],
        "people": profiles.figures(user.pk, bots=False),
        "bots": profiles.figures(user.pk, bots=True),
    }
    return render(request, "lobby/profile.html", context)
