"""The record of play. Live state is in the store; what has finished is here."""

import uuid

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from games.rules.log import RoundLog
from games.rules.pairs import BOTH, Pair
from games.rules.score import MOST_HANDICAP, ROUNDS_IN_A_MATCH, Options
from games.table.results import Ending, RoundResult, WonBy
from games.table.state import Level

LEVELS = [(level.value, level.capitalize()) for level in Level]
ENDINGS = [(ending.value, ending.capitalize()) for ending in Ending]
SEATS = [(seat, f"Seat {seat}") for seat in BOTH]
FORMER_PLAYER = "Former player"


class TableOptions(models.Model):
    """The options agreed before a series, and kept through it."""

    all_six = models.BooleanField("play all six rounds", default=False)
    decider = models.BooleanField("a seventh round decides 3-3", default=False)
    handicap = models.SmallIntegerField(
        default=0, help_text="Cards moved from seat 1 to seat 0; the other way when negative."
    )

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                name="%(class)s_handicap_in_range",
                condition=Q(handicap__range=(-MOST_HANDICAP, MOST_HANDICAP)),
            )
        ]

    @property
    def options(self) -> Options:
        return Options(self.all_six, self.decider, self.handicap)

    def describe_options(self, names: Pair[str]) -> list[str]:
        shares = self.options.shares
        described = {
            "All six rounds": self.all_six,
            "A decider at 3\N{EN DASH}3": self.decider,
            f"Cards: {names[0]} {shares[0]}, {names[1]} {shares[1]}": self.handicap,
        }
        return [words for words, chosen in described.items() if chosen]


class SeriesQuerySet(models.QuerySet["Series"]):
    def played_by(self, user_id: int) -> "SeriesQuerySet":
        return self.filter(Q(player_0=user_id) | Q(player_1=user_id))

    def open(self) -> "SeriesQuerySet":
        return self.filter(closed_at=None)

    def in_play(self) -> "SeriesQuerySet":
        """Open, with a match under way or the first still to start."""
        return self.open().filter(matches__ended_at=None)


class Series(TableOptions):
    """The run of matches at one table. Its id is the table's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player_0 = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    player_1 = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    bot_level = models.CharField(
        max_length=10, choices=LEVELS, blank=True, help_text="Set when a bot has seat 1."
    )
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    closed_at = models.DateTimeField(null=True, blank=True)

    objects = SeriesQuerySet.as_manager()

    class Meta(TableOptions.Meta):
        verbose_name_plural = "series"
        constraints = [
            *TableOptions.Meta.constraints,
            models.CheckConstraint(
                name="series_has_two_players", condition=~Q(player_0=F("player_1"))
            ),
            models.CheckConstraint(
                name="series_seat_1_is_bot_or_person",
                condition=Q(bot_level="") | Q(player_1=None, bot_level__in=[*map(str, Level)]),
            ),
        ]
        indexes = [
            models.Index(name="series_open", fields=["created_at"], condition=Q(closed_at=None))
        ]

    def __str__(self) -> str:
        return " v ".join(self.names)

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

    @property
    def names(self) -> Pair[str]:
        bot = self.bot_level and f"{self.get_bot_level_display()} bot"
        return str(self.player_0 or FORMER_PLAYER), str(self.player_1 or bot or FORMER_PLAYER)

    def seat_of(self, user_id: int | None) -> int | None:
        players = (self.player_0_id, self.player_1_id)
        return players.index(user_id) if user_id is not None and user_id in players else None


class Match(models.Model):
    series = models.ForeignKey(Series, models.CASCADE, related_name="matches", db_index=False)
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField(db_index=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=10, choices=ENDINGS, blank=True)
    winner = models.PositiveSmallIntegerField(choices=SEATS, null=True, blank=True)
    score_0 = models.PositiveSmallIntegerField(default=0)
    score_1 = models.PositiveSmallIntegerField(default=0)

    class Meta:
        verbose_name_plural = "matches"
        constraints = [
            models.UniqueConstraint(name="match_once", fields=["series", "number"]),
            models.UniqueConstraint(
                name="match_one_at_a_time", fields=["series"], condition=Q(ended_at=None)
            ),
            models.CheckConstraint(
                name="match_ending_fits_winner",
                condition=Q(ended_at=None, ending="", winner=None)
                | Q(ended_at__isnull=False)
                & (
                    Q(ending__in=["played", "abandoned"], winner=None)
                    | Q(
                        ending__in=["played", "resigned", "claimed", "forfeited"],
                        winner__isnull=False,
                        winner__in=BOTH,
                    )
                ),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.series}, match {self.number}"

    @property
    def score(self) -> Pair[int]:
        return self.score_0, self.score_1


class Round(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    ended_at = models.DateTimeField(db_index=True)
    winner = models.PositiveSmallIntegerField(choices=SEATS)
    won_by = models.CharField(
        max_length=5, choices=[(how.value, how.capitalize()) for how in WonBy]
    )
    duration_ms = models.PositiveIntegerField()
    flips = models.PositiveSmallIntegerField()
    left_0 = models.PositiveSmallIntegerField()
    left_1 = models.PositiveSmallIntegerField()
    races = models.PositiveSmallIntegerField(default=0)
    closest_ms = models.PositiveSmallIntegerField("closest race (ms)", null=True, blank=True)
    round_trip_0 = models.PositiveSmallIntegerField(null=True, blank=True)
    round_trip_1 = models.PositiveSmallIntegerField(null=True, blank=True)
    log = models.JSONField(help_text="The deck and every move: see games.rules.log.")

    class Meta:
        ordering = ["match_id", "number"]
        constraints = [
            models.UniqueConstraint(name="round_once", fields=["match", "number"]),
            models.CheckConstraint(
                name="round_number_in_range", condition=Q(number__range=(1, ROUNDS_IN_A_MATCH + 1))
            ),
            models.CheckConstraint(
                name="round_winner_is_out_or_claimed",
                condition=Q(winner=0, left_0=0)
                | Q(winner=1, left_1=0)
                | Q(winner__in=BOTH, won_by="claim"),
            ),
        ]

    def __str__(self) -> str:
        return f"Round {self.number}"

    @property
    def result(self) -> RoundResult:
        left = (self.left_0, self.left_1)
        return RoundResult(self.winner, WonBy(self.won_by), left, self.duration_ms, self.closest_ms)

    def read_log(self) -> RoundLog:
        return msgspec.convert(self.log, RoundLog)
