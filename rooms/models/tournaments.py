from datetime import datetime, timedelta

from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import pgettext_lazy
from msgspec.structs import replace

from games.models import Match, Series, TableOptions
from games.rules.ruleset import STANDARD
from games.rules.score import Options
from rooms.models.rooms import Member, Room

USUAL_MINUTES = 10
MAX_MINUTES = 120


class Format(models.TextChoices):
    # Translators: The three share a phone's width. Everyone plays everyone once.
    ROUND_ROBIN = "round_robin", pgettext_lazy("format", "Round robin")
    # Translators: As many matches as fit in a set time.
    ARENA = "arena", pgettext_lazy("format", "Arena")
    # Translators: Whoever loses is out.
    KNOCKOUT = "knockout", pgettext_lazy("format", "Knockout")


class Phase(models.TextChoices):
    GATHERING = "gathering"
    RUNNING = "running"
    FINISHED = "finished"


class Tournament(TableOptions):
    """One tournament in a room. Its `handicap` is for the host's own tables, as seat 0."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="tournaments", db_index=False)
    number = models.PositiveIntegerField(default=1)
    format = models.CharField(max_length=11, choices=Format, default=Format.ROUND_ROBIN)
    minutes = models.PositiveSmallIntegerField(default=USUAL_MINUTES, help_text="Of an arena.")
    even_up = models.BooleanField("even it up", default=False)
    entrants = models.JSONField(default=list, help_text="The members' ids, in the order drawn.")
    started_at = models.DateTimeField(null=True, blank=True, db_index=True)
    bell_at = models.DateTimeField(null=True, blank=True, help_text="When an arena's time is up.")
    paused_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    ended_early = models.BooleanField(default=False, db_default=False)
    winner_ids = models.JSONField(
        null=True, blank=True, help_text="The members who came first, before any later void."
    )
    wait_until = models.DateTimeField(
        null=True, blank=True, help_text="Until then, the host has asked that nobody forfeits."
    )
    waiting_since = models.DateTimeField(
        null=True, blank=True, help_text="Since when all that is left needs someone who is away."
    )
    directed_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(
        null=True, blank=True, db_index=True, help_text="When the director looks again."
    )

    class Meta(TableOptions.Meta):
        ordering = ["room_id", "number"]
        constraints = [
            *TableOptions.Meta.constraints,
            models.UniqueConstraint(name="tournament_once", fields=["room", "number"]),
            models.UniqueConstraint(
                name="tournament_one_at_a_time", fields=["room"], condition=Q(finished_at=None)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_format_display()} {self.number}"

    @property
    def phase(self) -> Phase:
        if self.finished_at:
            return Phase.FINISHED
        return Phase.RUNNING if self.started_at else Phase.GATHERING

    @property
    def table_options(self) -> Options:
        """A knockout's match cannot be drawn. Each pair's head start is settled as they meet."""
        could_be_drawn = self.format == Format.KNOCKOUT and self.best_of == STANDARD.rounds
        return replace(self.options, handicap=0, decider=self.decider or could_be_drawn)

    def time_left(self, now: datetime) -> timedelta | None:
        """On an arena's clock, which stands still in a pause."""
        if self.bell_at is None or self.finished_at:
            return None
        return max(self.bell_at - (self.paused_at or now), timedelta(0))


class Pairing(models.Model):
    """Two members' match. `first` has seat 0."""

    class Outcome(models.TextChoices):
        OPEN = ""
        PLAYED = "played"
        WALKOVER = "walkover"
        BOTH_OUT = "both_out", "Neither came, in a knockout"
        UNPLAYED = "unplayed", "The two may not meet, in a knockout"
        SET_ASIDE = "set_aside", "Called off or voided, so the two can meet again"

    tournament = models.ForeignKey(Tournament, models.CASCADE, "pairings", db_index=False)
    first = models.ForeignKey(Member, models.CASCADE, related_name="+")
    second = models.ForeignKey(Member, models.CASCADE, related_name="+")
    only_meeting = models.CharField(
        max_length=41, blank=True, help_text="The two ids, where they may meet only once."
    )
    series = models.OneToOneField(Series, models.SET_NULL, null=True, related_name="+")
    match = models.OneToOneField(Match, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    settled_at = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=9, choices=Outcome, blank=True)
    winner = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    margin = models.SmallIntegerField(
        default=0, help_text="The cards that the second was left with, less the first's."
    )
    # As the director last saw their table, before its first deal.
    first_is_there = models.BooleanField(default=False, db_default=False)
    second_is_there = models.BooleanField(default=False, db_default=False)

    class Meta:
        indexes = [models.Index(name="pairing_by_outcome", fields=["tournament", "outcome"])]
        constraints = [
            models.UniqueConstraint(
                name="pairing_once",
                fields=["only_meeting", "tournament"],
                condition=~Q(only_meeting="") & ~Q(outcome="set_aside"),
            ),
            *(
                models.UniqueConstraint(
                    name=f"pairing_one_open_as_{side}", fields=[side], condition=Q(outcome="")
                )
                for side in ("first", "second")
            ),
            models.CheckConstraint(name="pairing_of_two", condition=~Q(first=F("second"))),
            models.CheckConstraint(
                name="pairing_won_by_one_of_them",
                condition=Q(winner=None) | Q(winner=F("first")) | Q(winner=F("second")),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.first} v {self.second}"

    @property
    def member_ids(self) -> tuple[int, int]:
        return self.first_id, self.second_id

    @property
    def who_is_there(self) -> tuple[bool, bool]:
        return self.first_is_there, self.second_is_there

    @property
    def missing_ids(self) -> list[int]:
        seats = zip(self.member_ids, self.who_is_there, strict=True)
        return [pk for pk, is_there in seats if not is_there]
