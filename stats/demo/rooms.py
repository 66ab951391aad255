"""Simulated game nights: a round robin of single rounds."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import combinations

from games.models import Series
from games.table.results import Ending
from lobby.other_codes import unused_code
from rooms.models import Member, Pairing, Room, Tournament
from rooms.tournaments.state import State
from stats.demo.players import MARK, Player
from stats.demo.tables import Tables


@dataclass
class Night:
    """Its matches are saved with the other tables', and then it can be."""

    room: Room
    members: dict[Player, Member]
    pairings: list[Pairing] = field(default_factory=list)

    @classmethod
    def play(cls, tables: Tables, players: list[Player], at: datetime) -> "Night":
        # Locked, so that no real player can ever come in.
        room = Room(code=unused_code(), host=players[0].user, locked=True, created_at=at)
        names = {each: each.user.username.removesuffix(f" {MARK}") for each in players}
        members = {
            each: Member(room=room, user=each.user, nickname=name, seen_at=at, free_since=at)
            for each, name in names.items()
        }
        night = cls(room, members)
        for one, other in combinations(players, 2):
            night._meet(tables, one, other, max(at, one.busy_until, other.busy_until))
        room.host_seen_at = room.expires_at = max(each.busy_until for each in players)
        return night

    def save(self) -> None:
        room = self.room
        room.save()
        members = Member.objects.bulk_create(self.members.values())
        tournament = Tournament.objects.create(
            room=room,
            best_of=1,
            entrants=[member.pk for member in members],
            started_at=room.created_at,
            finished_at=room.expires_at,
        )
        for pairing in self.pairings:
            pairing.tournament = tournament
        Pairing.objects.bulk_create(self.pairings)
        tournament.winner_ids = State(room, tournament).winner_ids
        tournament.save(update_fields=["winner_ids"])

    def _meet(self, tables: Tables, one: Player, other: Player, at: datetime) -> None:
        pair = self.members[one], self.members[other]
        series = Series(
            player_0=one.user,
            player_1=other.user,
            created_at=at,
            simulated=True,
            best_of=1,
            one_match=True,
            absence_forfeits=True,
            back_to=self.room.get_absolute_url(),
            uses_aliases=True,
            alias_0=pair[0].nickname,
            alias_1=pair[1].nickname,
        )
        match = tables.play_at(series, one, other, [Ending.PLAYED])
        assert match.winner is not None
        self.pairings.append(
            Pairing(
                first=pair[0],
                second=pair[1],
                series=series,
                match=match,
                created_at=at,
                settled_at=match.ended_at,
                outcome=Pairing.Outcome.PLAYED,
                winner=pair[match.winner],
            )
        )
