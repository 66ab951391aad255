"""Events that wait to be delivered, and records that wait to be tried again."""

from django.db import models
from django.utils import timezone

from games.models.matches import Match
from games.models.series import Series


class MatchEvent(models.Model):
    """A match has ended, and one listener has yet to be called: see `games.events`."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    listener = models.CharField(max_length=50)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(name="event_once", fields=["match", "listener"])]

    def __str__(self) -> str:
        return f"Match {self.match_id}, for {self.listener}"


class RefusedRecord(models.Model):
    """Something that a table recorded and the database would not take, kept whole."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="+")
    record = models.TextField(help_text="As JSON: see games.table.results.")
    error = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Refused record {self.pk}"
