"""Summaries of each day's play. They are a cache: `stats.day_cache` rebuilds any that is wrong."""

from django.db import models


class Figure(models.TextChoices):
    """Each label says what a `Bucket` counts, what it is keyed by, and what its total is."""

    MATCHES = "matches", "Matches by ending"
    REMATCHES = "rematches", "Finished matches by bot level; those with a rematch"
    SERIES = "series", "Series by length; their matches"
    BOT_WINS = "bot_wins", "Finished matches by bot level; people's wins"
    BOT_DRAWS = "bot_draws", "Finished matches by bot level; draws"
    ROUNDS = "rounds", "Rounds by how they were won"
    SECONDS = "seconds", "Rounds by length; their milliseconds"
    FLIPS = "flips", "Rounds by flips; their flips"
    MARGINS = "margins", "Races by margin; their margins"
    MISORDERED = "misordered", "Races between people; those that went to the later tap"
    TRIPS = "trips", "Seats in rounds by round trip; their round trips"
    SLOW_ROUNDS = "slow_rounds", "Rounds by the gap between links; the slower link's wins"
    SLOW_RACES = "slow_races", "Races by the gap between links; the slower link's wins"
    RULES = "rules", "Matches by house rules"
    RULES_TIME = "rules_time", "Rounds by house rules; their milliseconds"
    RULES_FLIPS = "rules_flips", "Rounds by house rules; their flips"


class Day(models.Model):
    """A day in UTC. A match and all its rounds belong to the day on which it started."""

    date = models.DateField(primary_key=True)
    fingerprint = models.TextField(help_text="Of the day's matches when they were summarised.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.date)


class Bucket(models.Model):
    day = models.ForeignKey(Day, models.CASCADE, related_name="+")
    simulated = models.BooleanField()
    figure = models.CharField(max_length=12, choices=Figure)
    key = models.CharField(max_length=12)
    count = models.PositiveIntegerField()
    total = models.PositiveBigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.figure} {self.key} on {self.day_id}"


class PlayerDay(models.Model):
    """One player's day. The ids are bare, so that a summary never holds up a deletion."""

    day = models.ForeignKey(Day, models.CASCADE, related_name="+")
    simulated = models.BooleanField()
    player_id = models.BigIntegerField()
    timed_rounds = models.PositiveIntegerField(default=0)
    implausible_rounds = models.PositiveIntegerField(default=0)
    held_ms = models.PositiveIntegerField(default=0, db_default=0)
    quickest_ms = models.PositiveIntegerField(null=True)
    first_implausible_id = models.BigIntegerField(null=True)
    last_implausible_id = models.BigIntegerField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Player {self.player_id} on {self.day_id}"
