"""What the result sheet offers a player once a match is over."""

from enum import StrEnum
from typing import NamedTuple

from games import wording
from games.history import even_up
from games.models import Match, Rating, Series
from games.models.ratings import START_POINTS
from games.rules.pairs import other
from games.table.results import Ending
from games.table.terms import Level
from lobby.friends import friends
from lobby.models import User
from lobby.views import overview

MIN_CLEAR_MARGIN = 3
"""The lead in rounds that shows a bot to be too easy or too hard."""


class RatingChange(NamedTuple):
    points: int
    change: int


class NextLevel(NamedTuple):
    level: Level
    is_harder: bool


class EvenUp(NamedTuple):
    handicap: int
    words: str


class FriendState(StrEnum):
    CAN_ASK = "can_ask"
    SENT = "sent"
    RECEIVED = "received"
    NEW_FRIENDS = "new_friends"


def rating_change(match: Match, user: User) -> RatingChange | None:
    own = Rating.objects.filter(player=user)
    if (after := own.filter(match=match).first()) is None:
        return None
    before = own.filter(pk__lt=after.pk).order_by("pk").last()
    return RatingChange(after.points, after.points - (before.points if before else START_POINTS))


def next_level(match: Match) -> NextLevel | None:
    if match.bot_level not in list(Level) or match.winner is None:
        return None
    margin = match.score[match.winner] - match.score[other(match.winner)]
    if margin < min(MIN_CLEAR_MARGIN, match.options.rules.rounds_to_win):
        return None
    levels, won = list(Level), match.winner == 0  # A bot always has seat 1.
    index = levels.index(Level(match.bot_level)) + (1 if won else -1)
    return NextLevel(levels[index], is_harder=won) if 0 <= index < len(levels) else None


def even_up_offer(match: Match, user: User) -> EvenUp | None:
    seat = match.series.seat_of(user.pk)
    if seat is None or (handicap := even_up.after(match)) is None:
        return None
    return EvenUp(handicap, wording.handicap_from_seat(handicap, seat, match.names[other(seat)]))


def rival(match: Match, user: User) -> int | None:
    """The id of the person whose head-to-head page has this match."""
    series = match.series
    if not series.is_named or match.ending == Ending.ABANDONED or match.voided_at:
        return None
    return series.player_1_id if series.player_0_id == user.pk else series.player_0_id


def friend_state(series: Series, user: User, opponent: User) -> FriendState | None:
    """None for two who were friends before they sat down."""
    if since := friends.friends_since(user.pk, opponent.pk):
        return FriendState.NEW_FRIENDS if since >= series.created_at else None
    if overview.asking(user).contains(opponent):
        return FriendState.RECEIVED
    return FriendState.SENT if overview.asked_by(user).contains(opponent) else FriendState.CAN_ASK
