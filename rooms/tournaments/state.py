"""A tournament as it stands, for the director and for pages. Each part is read once."""

from collections.abc import Hashable
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from games.models import Match
from games.models.series import NAME_FIELDS
from games.table.results import Ending
from lobby.names.pictures import Picture
from lobby.reach import Reach
from rooms.formats import knockout, round_robin, standings
from rooms.formats.standings import Result, Standing
from rooms.models import Format, Member, Pairing, Phase, Room, Tournament

Outcome = Pairing.Outcome
# Reading a hundred whole rows would be most of the director's work.
_OF_OPEN_PAIRINGS = [
    *("tournament", "first", "second", "created_at", "first_is_there", "second_is_there"),
    *(f"series__{name}" for name in ("handicap", "closed_at", "close_ordered", *NAME_FIELDS)),
]
_FROM_PAIRINGS = [
    *("results", "open_pairings", "in_play", "pairing_of", "to_meet", "bracket", "standings")
]


class State:
    def __init__(self, room: Room, tournament: Tournament | None = None) -> None:
        """Of the room's latest tournament, unless given another."""
        self.room = room
        self.tournament = tournament or room.tournaments.latest("number")
        self.now: datetime = timezone.now()
        self.rendered: dict[Hashable, str] = {}
        """Rendered pages that are the same for everyone who shares this state."""

    @classmethod
    def locked(cls, room_id: int) -> "State":
        """In a transaction. Nobody else changes the room until it ends."""
        room = Room.objects.filter(pk=room_id)
        room.update(revision=F("revision") + 1)
        return cls(room.get())

    def forget_results(self) -> None:
        for name in _FROM_PAIRINGS:
            vars(self).pop(name, None)

    @property
    def phase(self) -> Phase:
        return self.tournament.phase

    @property
    def is_closed(self) -> bool:
        """Nothing more will be played in this room."""
        return self.room.has_expired and self.phase != Phase.RUNNING

    @property
    def is_knockout(self) -> bool:
        return self.tournament.format == Format.KNOCKOUT

    @cached_property
    def members(self) -> dict[int, Member]:
        """All who ever joined, in that order."""
        return {member.pk: member for member in self.room.members.order_by("pk")}

    @cached_property
    def pictures(self) -> dict[int, Picture]:
        """By member. Only pages need their users."""
        members = self.room.members.select_related("user")
        return {each.pk: each.user.picture_as(each.nickname) for each in members if each.user}

    @property
    def in_room(self) -> list[Member]:
        return [member for member in self.members.values() if member.is_in_room]

    @cached_property
    def blocked(self) -> set[frozenset[int]]:
        """The pairs of members who must not meet."""
        member_ids = {each.user_id: each.pk for each in self.in_room if each.user_id}
        pairs = Reach(member_ids).barred_pairs()
        return {frozenset(member_ids[user_id] for user_id in pair) for pair in pairs}

    def member_for(self, user_id: int | None) -> Member | None:
        theirs = (each for each in self.members.values() if user_id and each.user_id == user_id)
        return next((each for each in theirs if each.status != Member.Status.REPLACED), None)

    @cached_property
    def results(self) -> list[Result]:
        """Oldest first. A match that has been voided stops counting at once."""
        settled = self.tournament.pairings.exclude(outcome__in=[Outcome.OPEN, Outcome.SET_ASIDE])
        stands = Q(match__voided_at=None)
        rows = settled.order_by("pk").annotate(
            is_scored=stands & Q(outcome__in=[Outcome.PLAYED, Outcome.WALKOVER]),
            is_walkover=stands & Q(outcome__in=[Outcome.WALKOVER, Outcome.BOTH_OUT]),
            is_cut_short=Q(
                match__isnull=False, match__ending__in=[Ending.RESIGNED, Ending.CLAIMED]
            ),
        )
        return list(map(Result._make, rows.values_list(*Result._fields)))

    @cached_property
    def open_pairings(self) -> list[Any]:
        """Oldest first, each with its `series`, and whether it `is_dealt` or `has_ended`."""
        matches = Match.objects.filter(series=OuterRef("series"))
        return list(
            self.tournament.pairings.filter(outcome=Outcome.OPEN)
            .select_related("series")
            .only(*_OF_OPEN_PAIRINGS)
            .annotate(is_dealt=Exists(matches), has_ended=Exists(matches.exclude(ended_at=None)))
            .order_by("pk")
        )

    @cached_property
    def in_play(self) -> list[Any]:
        """The open pairings, without those whose table has ended but is not yet scored."""
        return [
            each
            for each in self.open_pairings
            if each.series
            and not (each.has_ended or each.series.closed_at or each.series.close_ordered)
        ]

    def table_for(self, member: Member | None) -> Any:
        """The pairing at whose table they are due, if any."""
        return next(
            (each for each in self.in_play if member and member.pk in each.member_ids), None
        )

    @cached_property
    def pairing_of(self) -> dict[int, Any]:
        """The open pairings, by member."""
        return {pk: pairing for pairing in self.open_pairings for pk in pairing.member_ids}

    @cached_property
    def to_meet(self) -> dict[int, set[int]]:
        """In a round robin, each entrant's opponents with whom they have yet to be paired."""
        met = [(result.first, result.second) for result in self.results]
        met += [pairing.member_ids for pairing in self.open_pairings]
        return round_robin.still_to_meet(self.tournament.entrants, met, self.blocked)

    @cached_property
    def bracket(self) -> knockout.Bracket:
        has_draw = self.is_knockout and self.tournament.entrants
        return knockout.bracket(self.tournament.entrants, self.results) if has_draw else []

    @cached_property
    def standings(self) -> list[Standing]:
        """Leaves out members who left before playing."""
        if self.phase == Phase.GATHERING:
            return [Standing(member.pk) for member in self.in_room]
        played = standings.matches_played(self.results)
        ranked = [
            pk for pk in self.tournament.entrants if played[pk] or self.members[pk].is_in_room
        ]
        if self.is_knockout:
            return knockout.rank(ranked, self.results, self.bracket)
        return standings.rank(ranked, self.results)

    @property
    def winner_ids(self) -> list[int]:
        if self.bracket:
            return list(filter(None, [knockout.final(self.bracket).winner]))
        return [line.player for line in self.standings if line.place == 1 and line.took_part]
