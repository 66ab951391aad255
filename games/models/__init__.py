"""The record of play. Live state is in the store; what has finished is here."""

from games.models.links import ReplayLink, WatchLink
from games.models.matches import Match, MatchQuerySet, Round
from games.models.options import TableOptions
from games.models.outbox import MatchEvent, RefusedRecord
from games.models.ratings import Rating, StaleRating
from games.models.restores import Restore
from games.models.series import BOTS, LEVELS, Series
from games.models.totals import PlayerSummary

__all__ = [
    "BOTS",
    "LEVELS",
    "Match",
    "MatchEvent",
    "MatchQuerySet",
    "PlayerSummary",
    "Rating",
    "RefusedRecord",
    "ReplayLink",
    "Restore",
    "Round",
    "Series",
    "StaleRating",
    "TableOptions",
    "WatchLink",
]
