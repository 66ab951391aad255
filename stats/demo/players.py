"""Who the simulated players are, and who meets whom."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import accumulate, count
from random import Random

from django.contrib.auth.hashers import make_password

from games.table.bot import MEDIAN_MS
from games.table.terms import Level
from lobby.models import User
from lobby.names.generated import ADJECTIVES, ANIMALS
from lobby.names.spelling import skeleton

MARK = "(simulated)"
"""Nobody can sign up with brackets in a name, so no person has, or can take, one of these."""
PACES = (600, 720, 860, 1_030, 1_240, 1_490, 1_790, 2_150, 2_580)
SCRIPT_PACE = 120
SCRIPT_ARRIVES = 5
"""One player is a script, so that the list of implausible players has someone on it."""
GUESTS, FORMER_GUESTS = 0.25, 0.4
ROUND_TRIPS_MS = (8, 20, 35, 60, 110, 220)
MAX_FRIENDS = 25


@dataclass(eq=False)
class Player:
    user: User
    skill: int | None
    """A place in `PACES`. The script has none."""
    round_trip: int
    busy_until: datetime
    friends: list["Player"] = field(default_factory=list)

    @property
    def pace(self) -> int:
        return SCRIPT_PACE if self.skill is None else PACES[self.skill]

    def form(self, rng: Random) -> int:
        """The pace for one round."""
        if self.skill is None:
            return SCRIPT_PACE
        return PACES[min(max(self.skill + rng.randint(-1, 1), 0), len(PACES) - 1)]


class Population:
    """Saves one player for each time of arrival. They come to the tables in that order."""

    def __init__(self, arrivals: list[datetime], rng: Random) -> None:
        self._rng = rng
        self._taken = set(User.objects.values_list("skeleton", flat=True))
        self._players = [self._make(place, at) for place, at in enumerate(arrivals)]
        User.objects.bulk_create([player.user for player in self._players], batch_size=500)
        # Zipf's law: a few play a great deal. The first to arrive is the busiest.
        ranks = [0, *rng.sample(range(1, len(arrivals)), len(arrivals) - 1)]
        flatten = 3 + len(arrivals) / 100  # However large the site, a day has only so many hours.
        self._weights = list(
            accumulate(
                (0.2 if player.user.is_guest else 1) / (rank + flatten)
                for rank, player in zip(ranks, self._players, strict=True)
            )
        )
        self._arrived = 0

    def host(self, at: datetime) -> Player:
        """A newcomer if one is due. If all who are asked are busy, whoever is free first."""
        if self._arrived < len(self._players):
            newcomer = self._players[self._arrived]
            if newcomer.user.date_joined <= at:
                self._arrived += 1
                return newcomer
        return min(self._some(20), key=lambda player: max(player.busy_until, at))

    def opponent(self, host: Player, at: datetime) -> Player | Level:
        """A friend, a stranger or a bot, of about the host's pace if there is a choice."""
        rng, chance = self._rng, self._rng.random()
        asked = rng.choices(host.friends, k=2) if host.friends and chance < 0.4 else self._some(3)
        free = [player for player in asked if player is not host and player.busy_until <= at]
        if free and chance < 0.65:
            return min(free, key=lambda player: abs(player.pace - host.pace))
        wanted = host.pace * rng.lognormvariate(0, 0.5)
        return min(Level, key=lambda level: abs(MEDIAN_MS[level] - wanted))

    def befriend(self, one: Player, other: Player) -> bool:
        if any(p.user.is_guest or len(p.friends) == MAX_FRIENDS for p in (one, other)):
            return False
        if other in one.friends or self._rng.random() < 0.4:
            return False
        one.friends.append(other)
        other.friends.append(one)
        return True

    def _some(self, how_many: int) -> list[Player]:
        here = self._arrived
        places = self._rng.choices(range(here), cum_weights=self._weights[:here], k=how_many)
        return [self._players[place] for place in places]

    def _make(self, place: int, at: datetime) -> Player:
        rng = self._rng
        guest = place > 1 and rng.random() < GUESTS
        user = User(
            username=self._name(),
            password=make_password(None),
            is_simulated=True,
            is_guest=guest,
            was_guest=not guest and rng.random() < FORMER_GUESTS,
            date_joined=at,
            signed_up_at=None if guest else at,
        )
        skill = None if place == SCRIPT_ARRIVES else round(rng.triangular(0, len(PACES) - 1))
        return Player(user, skill, rng.choice(ROUND_TRIPS_MS), busy_until=at)

    def _name(self) -> str:
        stem = self._rng.choice(ADJECTIVES.split()) + self._rng.choice(ANIMALS.split())
        names = (f"{stem}{number} {MARK}" for number in count(1))
        name = next(name for name in names if skeleton(name) not in self._taken)
        self._taken.add(skeleton(name))
        return name
