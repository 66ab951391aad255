import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from games.models import Series
from games.rules.log import RoundLog, from_stored
from lobby.models import User


def new_seed() -> str:
    return secrets.token_hex(32)


class DailyDeal(models.Model):
    day = models.DateField(unique=True, help_text="In the site's time zone.")
    seed = models.CharField(max_length=64, default=new_seed, editable=False)
    par = models.PositiveSmallIntegerField(null=True, help_text="The fewest flips that clear it.")
    par_is_proven = models.BooleanField(default=False, help_text="The search was not cut short.")
    par_log = models.JSONField(null=True, editable=False)

    def __str__(self) -> str:
        return str(self.day)

    def get_absolute_url(self) -> str:
        return reverse("daily_day", args=[self.day])

    def read_par_log(self) -> RoundLog:
        return from_stored(self.par_log)


class RunQuerySet(models.QuerySet["Run"]):
    def dealt(self) -> "RunQuerySet":
        return self.exclude(started_at=None, ms=None)

    def finished(self) -> "RunQuerySet":
        return self.filter(ms__isnull=False)

    def under_way(self) -> "RunQuerySet":
        return self.filter(started_at__isnull=False, ended_at=None)

    def first_attempts(self) -> "RunQuerySet":
        """Those that are over, cleared or not."""
        return self.filter(counts=True, ended_at__isnull=False)

    def on_the_board(self) -> "RunQuerySet":
        return self.finished().filter(counts=True, hinted=False)


class Run(models.Model):
    """One attempt at a daily deal."""

    series = models.OneToOneField(Series, models.CASCADE, related_name="+")
    player = models.ForeignKey(User, models.CASCADE, related_name="runs", db_index=False)
    deal = models.ForeignKey(DailyDeal, models.CASCADE, related_name="runs", db_index=False)
    ghost = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    counts = models.BooleanField(help_text="It is the player's first attempt of the day.")
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)
    ms = models.PositiveIntegerField(null=True, help_text="With penalties. Empty if unfinished.")
    flips = models.PositiveSmallIntegerField(null=True)
    hinted = models.BooleanField(default=False)
    log = models.JSONField(null=True, editable=False)

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="run_first_once", fields=["player", "deal"], condition=Q(counts=True)
            ),
            models.UniqueConstraint(
                name="run_one_at_a_time", fields=["player", "deal"], condition=Q(ended_at=None)
            ),
        ]
        indexes = [
            models.Index(name="run_by_player", fields=["player", "deal", "hinted", "ms"]),
            models.Index(name="run_by_time", fields=["deal", "counts", "hinted", "ms"]),
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("daily_replay", args=[self.pk])

    def read_log(self) -> RoundLog:
        return from_stored(self.log)
