"""Summaries of play. They are a cache: `stats.summaries.day_cache` rebuilds any that is wrong.

Players' ids have no constraint, so that a summary never holds up a deletion.
"""

from django.db import models

from lobby.models import User


class Way(models.TextChoices):
    """How a game came about. Only a player comes by a group: see `stats.people`."""

    BOT = "bot", "Bot"
    INVITE = "invite", "Invite"
    ROOM = "room", "Room"
    GROUP = "group", "Group"
    DAILY = "daily", "Daily deal"


class Day(models.Model):
    """In the site's time zone. A match and its rounds belong to the day on which it started."""

    date = models.DateField(primary_key=True)
    fingerprint = models.TextField(help_text="Of the day's matches when they were summarised.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.date)


class Bucket(models.Model):
    """`stats.summaries.tallies` says what each figure counts, is keyed by and totals."""

    day = models.ForeignKey(Day, models.CASCADE, related_name="+")
    simulated = models.BooleanField()
    figure = models.CharField(max_length=12)
    key = models.CharField(max_length=24)
    count = models.PositiveIntegerField()
    total = models.PositiveBigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.figure} {self.key} on {self.day_id}"


class PlayerDay(models.Model):
    """A day on which a player was dealt a match or a daily run."""

    day = models.ForeignKey(Day, models.CASCADE, related_name="+")
    simulated = models.BooleanField()
    player_id = models.BigIntegerField()
    first_at = models.DateTimeField(null=True)
    first_way = models.CharField(max_length=6, default="", db_default="")
    last_at = models.DateTimeField(null=True)
    matches = models.PositiveIntegerField(default=0, db_default=0)
    finished = models.PositiveIntegerField(default=0, db_default=0)
    rounds = models.PositiveIntegerField(default=0, db_default=0, help_text="And deals cleared.")
    timed_rounds = models.PositiveIntegerField(default=0)
    implausible_rounds = models.PositiveIntegerField(default=0)
    held_ms = models.PositiveIntegerField(default=0, db_default=0)
    quickest_ms = models.PositiveIntegerField(null=True)
    first_implausible_id = models.BigIntegerField(null=True)
    last_implausible_id = models.BigIntegerField(null=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(name="player_day_by_player", fields=["player_id", "day"])]

    def __str__(self) -> str:
        return f"Player {self.player_id} on {self.day_id}"


class PairDay(models.Model):
    """Two people's finished matches on one day. The first has the lower id."""

    # No foreign key, or a server of the last release could not delete the day.
    day = models.DateField(db_index=True)
    simulated = models.BooleanField()
    first_id = models.BigIntegerField()
    second_id = models.BigIntegerField()
    matches = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Players {self.first_id} and {self.second_id} on {self.day}"


class Player(models.Model):
    """Someone who has had a seat, with the sum of their days.

    A guest who was never dealt is cleared after a week, with their table. This row stays, or the
    funnel would forget the first to drop out.
    """

    user = models.OneToOneField(
        User, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="totals"
    )
    simulated = models.BooleanField()
    # Of their first game, or until they have had one, of their first seat.
    first_at = models.DateTimeField()
    first_day = models.DateField(db_index=True)
    first_way = models.CharField(max_length=6, choices=Way)
    last_at = models.DateTimeField(null=True)
    days = models.PositiveIntegerField(default=0)
    matches = models.PositiveIntegerField(default=0)
    finished = models.PositiveIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0)
    weeks = models.PositiveIntegerField(
        default=0, help_text="Bit n is set if they played n weeks after their first."
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Player {self.user_id}"
