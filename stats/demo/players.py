"""Who the simulated players are, how long they stay, and who meets whom."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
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
FOUNDERS = 6
"""The first to come never leave. The last of them is a script, to show as implausibly quick."""
NEWCOMER_CHANCE = 0.12
MEAN_DAYS_STAYED = {0: 40, 12: 45, 120: 15}
"""With the share of players for each. Those with no days come once."""
GUESTS_OF_ONE_VISIT, GUESTS, FORMER_GUESTS = 0.85, 0.2, 0.4
ROUND_TRIPS_MS = (8, 20, 35, 60, 110, 220)
MAX_FRIENDS = 25


@dataclass(eq=False)
class Player:
    user: User
    skill: int | None
    """A place in `PACES`. The script has none."""
    round_trip: int
    busy_until: datetime
    leaves_at: datetime | None
    friends: list["Player"] = field(default_factory=list)

    @property
    def pace(self) -> int:
        return SCRIPT_PACE if self.skill is None else PACES[self.skill]

    def form(self, rng: Random) -> int:
        """The pace for one round."""
        if self.skill is None:
            return SCRIPT_PACE
        return PACES[min(max(self.skill + rng.randint(-1, 1), 0), len(PACES) - 1)]

    def has_left(self, at: datetime) -> bool:
        return self.leaves_at is not None and self.leaves_at <= at


class Population:
    """Ask it in order of time. It saves each player as they arrive."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._taken = set(User.objects.values_list("skeleton", flat=True))
        self._arrived = 0
        self._tickets: list[Player] = []
        """A keen player has many, and so a few play a great deal."""

    def host(self, at: datetime) -> Player:
        """If all who are asked are busy, whoever is free first."""
        if self._arrived < FOUNDERS or self._rng.random() < NEWCOMER_CHANCE:
            return self.newcomer(at)
        return min(self._some(10, at), key=lambda player: max(player.busy_until, at))

    def opponent(self, host: Player, at: datetime) -> Player | Level:
        """A friend, a stranger or a bot, of about the host's pace if there is a choice."""
        rng, chance = self._rng, self._rng.random()
        friends = [friend for friend in host.friends if not friend.has_left(at)]
        asked = rng.choices(friends, k=2) if friends and chance < 0.4 else self._some(3, at)
        free = [player for player in asked if player is not host and player.busy_until <= at]
        if free and chance < 0.65:
            return min(free, key=lambda player: abs(player.pace - host.pace))
        wanted = host.pace * rng.lognormvariate(0, 0.5)
        return min(Level, key=lambda level: abs(MEDIAN_MS[level] - wanted))

    def party(self, size: int, at: datetime) -> list[Player]:
        """Some who are free, and newcomers for the rest."""
        asked = dict.fromkeys(self._some(size - 1, at))
        free = [player for player in asked if player.busy_until <= at]
        return free + [self.newcomer(at) for _ in range(size - len(free))]

    def befriend(self, one: Player, other: Player) -> bool:
        if any(p.user.is_guest or len(p.friends) >= MAX_FRIENDS for p in (one, other)):
            return False
        if other in one.friends or self._rng.random() < 0.4:
            return False
        one.friends.append(other)
        other.friends.append(one)
        return True

    def newcomer(self, at: datetime, *, stays: bool = False) -> Player:
        rng, is_founder = self._rng, self._arrived < FOUNDERS
        self._arrived += 1
        [mean_days] = rng.choices([*MEAN_DAYS_STAYED], [*MEAN_DAYS_STAYED.values()])
        mean_days = max(MEAN_DAYS_STAYED) if stays else mean_days
        is_guest = rng.random() < (GUESTS if mean_days else GUESTS_OF_ONE_VISIT)
        skill = None if self._arrived == FOUNDERS else round(rng.triangular(0, len(PACES) - 1))
        player = Player(
            self._user(at, is_guest=is_guest and not (is_founder or stays)),
            skill,
            rng.choice(ROUND_TRIPS_MS),
            busy_until=at,
            leaves_at=None if is_founder else at + timedelta(mean_days * rng.expovariate(1)),
        )
        tickets = 40 // self._arrived if is_founder else 1 + int(rng.lognormvariate(0, 1))
        self._tickets += [player] * tickets
        return player

    def passer_by(self, at: datetime) -> User:
        return self._user(at, is_guest=True)

    def _some(self, how_many: int, at: datetime) -> list[Player]:
        found, tickets = list[Player](), self._tickets
        while tickets and len(found) < how_many:
            place = self._rng.randrange(len(tickets))
            if tickets[place].has_left(at):
                del tickets[place]
            else:
                found.append(tickets[place])
        return found

    def _user(self, at: datetime, *, is_guest: bool) -> User:
        return User.objects.create(
            username=self._name(),
            password=make_password(None),
            is_simulated=True,
            is_guest=is_guest,
            was_guest=not is_guest and self._rng.random() < FORMER_GUESTS,
            date_joined=at,
            signed_up_at=None if is_guest else at,
        )

    def _name(self) -> str:
        stem = self._rng.choice(ADJECTIVES.split()) + self._rng.choice(ANIMALS.split())
        names = (f"{stem}{number} {MARK}" for number in count(1))
        name = next(name for name in names if skeleton(name) not in self._taken)
        self._taken.add(skeleton(name))
        return name
