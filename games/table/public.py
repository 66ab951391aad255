"""What a spectator may see: an allow-list. It never reads a hand."""

from msgspec import Struct
from msgspec.structs import asdict

from games.rules.cards import Card
from games.rules.pairs import Pair, other
from games.table.shared_view import FACE_DOWN, SharedView, shared_view
from games.table.state import COVERED, Table
from games.table.terms import Terms

CLOSE_RACE_MS = 250


class CloseRace(Struct, frozen=True):
    """Without the loser's card, which went back to their hand."""

    winner: int
    ms: int
    pile: int
    at: int
    """In the round's own time. It tells one race from the next."""


class PublicView(SharedView, frozen=True, tag="state"):
    """Sent as it is to every spectator."""

    seat: None
    piles: Pair[Card | None]
    rematch: Pair[bool]
    reactions: Pair[None]
    proposals: Pair[Terms | None]
    watchers: int
    race: CloseRace | None


def public_view(table: Table) -> PublicView:
    deal = table.deal
    is_covered = table.phase in COVERED
    first, second = table.seats
    rematch = (False, False) if table.blocked else (first.rematch, second.rematch)
    return PublicView(
        **asdict(shared_view(table)),
        seat=None,
        piles=deal.cards.tops if deal and not (deal.face_down or is_covered) else FACE_DOWN,
        rematch=rematch,
        # Never, or a player who watched their own table could tell that they had been blocked.
        reactions=(None, None),
        proposals=(first.proposal if rematch[0] else None, second.proposal if rematch[1] else None),
        watchers=max((seat.watchers for seat in table.seats if seat.connection), default=0),
        race=_latest_close_race(table),
    )


def _latest_close_race(table: Table) -> CloseRace | None:
    """Skips a negative margin: there the later tap won, so there is no lead to show."""
    for race in reversed(table.deal.log.races if table.deal else ()):
        if 0 <= race.margin <= CLOSE_RACE_MS:
            return CloseRace(other(race.seat), race.margin, race.pile, race.at)
    return None
