"""The dashboard's figures for a range of days. docs/hosting/admin.md defines each."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet, Sum

from games import wording
from games.history.charts import Chart
from games.models import LEVELS, Match, Round, Series
from games.table.results import Ending
from lobby.friends import presence
from lobby.models import Invite, User
from rooms.models import Tournament
from stats import bands, counting, day_cache, room_figures
from stats.days import DayOf, Span
from stats.measures import Histogram, Share
from stats.models import Bucket, Figure, PlayerDay

MIN_IMPLAUSIBLE_ROUNDS = 3
MAX_SUSPECTS = 20
MAX_HELD_LINKS = 5


class Live(NamedTuple):
    tables: int
    matches: int
    online: int
    playing: int
    rooms: int = 0


class Daily(NamedTuple):
    title: str
    counts: dict[date, int]

    @property
    def chart(self) -> Chart:
        labels = [str(day) for day in self.counts]
        return Chart(self.title, "bar", {self.title: list(self.counts.values())}, labels)


class Gap(NamedTuple):
    """What the slower link won."""

    label: str
    rounds: Share
    races: Share


class BotRecord(NamedTuple):
    level: str
    won: Share
    drawn: int


class HouseRules(NamedTuple):
    name: str
    matches: int
    rounds: int
    seconds: float | None
    flips: float | None


class Suspect(NamedTuple):
    user: User
    rounds: Share
    quickest_ms: int
    replays: list[Round]


class HeldLink(NamedTuple):
    """A player whose taps were moved earlier to allow for a slow link."""

    user: User
    held_ms: int


def live_now() -> Live:
    tables, present = Series.objects.open(), presence.current().values("user").distinct()
    matches = Match.objects.filter(series__in=tables, ended_at=None)
    playing = present.filter(playing=True)
    rooms = Tournament.objects.filter(due_at__isnull=False)
    return Live(*(each.count() for each in (tables, matches, present, playing, rooms)))


def has_simulated_play() -> bool:
    return Series.objects.filter(simulated=True).exists()


def has_real_play() -> bool:
    played = Exists(Match.objects.filter(series=OuterRef("pk")))
    return Series.objects.filter(played, simulated=False).exists()


class Report:
    def __init__(self, span: Span, *, simulated: bool) -> None:
        day_cache.refresh(span)
        self.span = span
        kinds = [False, True] if simulated else [False]
        self._users = User.objects.filter(
            is_simulated__in=kinds, is_staff=False, is_superuser=False
        )
        self._invites = Invite.objects.filter(host__is_simulated__in=kinds)
        self._buckets = Bucket.objects.filter(day__date__range=span, simulated__in=kinds)
        self._players = PlayerDay.objects.filter(day__date__range=span, simulated__in=kinds)
        self._sums: dict[str, dict[str, Share]] = defaultdict(dict)
        sums = self._buckets.values_list("figure", "key").annotate(Sum("total"), Sum("count"))
        for figure, key, total, count in sums:
            self._sums[figure][key] = Share(total, count)

    @cached_property
    def rooms(self) -> room_figures.Rooms:
        return room_figures.within(self.span)

    @cached_property
    def daily(self) -> list[Daily]:
        """From the first day in the range on which anything happened."""
        found: dict[str, QuerySet[Any]] = {
            "Sign-ups": self._signed_up.values_list(DayOf("signed_up_at")).annotate(Count("pk")),
            "Active players": self._players.values_list("day").annotate(Count("pk")),
            "Matches": self._by_day(Figure.MATCHES),
            "Rounds": self._by_day(Figure.ROUNDS),
        }
        counts = {title: dict(rows) for title, rows in found.items()}
        if not (busy := [day for by_day in counts.values() for day in by_day]):
            return []
        days = Span(min(busy), self.span.last).days()
        return [
            Daily(f"{title} a day", {day: by_day.get(day, 0) for day in days})
            for title, by_day in counts.items()
        ]

    @cached_property
    def sign_ups(self) -> int:
        return self._signed_up.count()

    @cached_property
    def active_players(self) -> int:
        return self._players.values("player_id").distinct().count()

    @property
    def matches(self) -> int:
        return _added(self._sums[Figure.MATCHES].values()).whole

    @property
    def rounds(self) -> int:
        return _added(self._sums[Figure.ROUNDS].values()).whole

    @cached_property
    def guests_signed_up(self) -> Share:
        arrived = self._users.filter(self.span.holds("date_joined"))
        return _share(arrived.filter(Q(is_guest=True) | Q(was_guest=True)), Q(was_guest=True))

    @cached_property
    def invites_accepted(self) -> Share:
        made = self._invites.filter(self.span.holds("created_at"))
        # With nobody in `accepted_by`, either that player has left or the host took a bot instead.
        by_bot = Exists(Series.objects.filter(pk=OuterRef("series_id")).exclude(bot_level=""))
        return _share(made, Q(~by_bot, accepted_at__isnull=False))

    @property
    def matches_finished(self) -> Share:
        endings = {key: each.whole for key, each in self._sums[Figure.MATCHES].items() if key}
        ended = sum(endings.values())
        return Share(ended - endings.get(Ending.ABANDONED, 0), ended)

    @property
    def rematches_of_people(self) -> Share:
        return self._sums[Figure.REMATCHES].get("", Share())

    @property
    def rematches_of_bots(self) -> Share:
        return _added(each for level, each in self._sums[Figure.REMATCHES].items() if level)

    @property
    def series_length(self) -> Histogram:
        sums = self._sums[Figure.SERIES]
        return Histogram.of("Series length", "series", "matches", bands.SERIES, sums)

    @property
    def round_length(self) -> Histogram:
        sums = self._sums[Figure.SECONDS]
        return Histogram.of("Round length", "rounds", "seconds", bands.SECONDS, sums)

    @property
    def flips(self) -> Histogram:
        sums = self._sums[Figure.FLIPS]
        return Histogram.of("Flips a round", "rounds", "flips", bands.FLIPS, sums)

    @property
    def house_rules(self) -> list[HouseRules]:
        """The most played first."""
        found = []
        for key, matches in self._sums[Figure.RULES].items():
            ms, rounds = self._sums[Figure.RULES_TIME].get(key, Share())
            flips = self._sums[Figure.RULES_FLIPS].get(key, Share()).part
            means = (ms / 1000 / rounds, flips / rounds) if rounds else (None, None)
            name = ", ".join(wording.house_rules(counting.ruleset_of(key)))
            found.append(HouseRules(name, matches.whole, rounds, *means))
        return sorted(found, key=lambda each: (-each.matches, each.name))

    @property
    def margins(self) -> Histogram:
        sums = self._sums[Figure.MARGINS]
        return Histogram.of("Race margins", "races", "ms", bands.MARGINS, sums)

    @property
    def misordered(self) -> Share:
        return _added(self._sums[Figure.MISORDERED].values())

    @cached_property
    def held_links(self) -> list[HeldLink]:
        """Those with the largest allowance first."""
        rows = (
            self._players.filter(held_ms__gt=0)
            .values_list("player_id")
            .annotate(held=Sum("held_ms"))
            .order_by("-held", "player_id")[:MAX_HELD_LINKS]
        )
        users = User.objects.in_bulk([row[0] for row in rows])
        return [HeldLink(users[pk], held) for pk, held in rows if pk in users]

    @property
    def round_trips(self) -> Histogram:
        sums = self._sums[Figure.TRIPS]
        return Histogram.of("Round trips", "measurements", "ms", bands.TRIPS, sums)

    @property
    def gaps(self) -> list[Gap]:
        rounds, races = self._sums[Figure.SLOW_ROUNDS], self._sums[Figure.SLOW_RACES]
        by_band = [
            Gap(f"{label} ms", rounds.get(key, Share()), races.get(key, Share()))
            for key, label in bands.GAPS.labels.items()
        ]
        return [*by_band, Gap("Any", _added(rounds.values()), _added(races.values()))]

    @property
    def bots(self) -> list[BotRecord]:
        won, drawn = self._sums[Figure.BOT_WINS], self._sums[Figure.BOT_DRAWS]
        return [
            BotRecord(name, won.get(level, Share()), drawn.get(level, Share()).part)
            for level, name in LEVELS
        ]

    @cached_property
    def suspects(self) -> list[Suspect]:
        """Those with the most implausible rounds first."""
        rows = (
            self._players.filter(implausible_rounds__gt=0)
            .values_list("player_id")
            .annotate(
                implausible=Sum("implausible_rounds"),
                quickest=Min("quickest_ms"),
                first=Min("first_implausible_id"),
                last=Max("last_implausible_id"),
            )
            .filter(implausible__gte=MIN_IMPLAUSIBLE_ROUNDS)
            .order_by("-implausible", "player_id")[:MAX_SUSPECTS]
        )
        # Not a subquery: while PostgreSQL's statistics lack the newest days, it expects one row on
        # each side, and compares every pair.
        their_days = self._players.filter(player_id__in=[row[0] for row in rows])
        timed = dict(their_days.values_list("player_id").annotate(Sum("timed_rounds")))
        users = User.objects.in_bulk([row[0] for row in rows])
        rounds = Round.objects.defer("log").in_bulk([pk for row in rows for pk in row[-2:]])
        return [
            Suspect(users[pk], Share(implausible, timed[pk]), quickest, [rounds[n] for n in ends])
            for pk, implausible, quickest, *ends in rows
            if pk in users and pk in timed and rounds.keys() >= set(ends)
        ]

    @property
    def _signed_up(self) -> QuerySet[User]:
        return self._users.filter(self.span.holds("signed_up_at"))

    def _by_day(self, figure: Figure) -> QuerySet[Any]:
        return self._buckets.filter(figure=figure).values_list("day").annotate(Sum("count"))


def _added(shares: Iterable[Share]) -> Share:
    return Share(*map(sum, zip(*shares, strict=True)))


def _share(rows: QuerySet[Any], condition: Q) -> Share:
    return Share(**rows.aggregate(part=Count("pk", filter=condition), whole=Count("pk")))
