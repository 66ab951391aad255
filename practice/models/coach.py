from django.conf import settings
from django.db import models

from games.models import Round


class RoundSummary(models.Model):
    """One player's part in a round played without hints. The profile reads this, not the log."""

    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    round = models.ForeignKey(Round, models.CASCADE, related_name="+", db_index=False)
    seat = models.PositiveSmallIntegerField()
    ended_at = models.DateTimeField()
    same_rank = models.BooleanField("doubles")
    jokers = models.BooleanField()
    round_ms = models.PositiveIntegerField(
        null=True, blank=True, help_text="Only for a round won on cards, with no handicap."
    )
    reaction_ms = models.PositiveIntegerField(
        null=True, blank=True, help_text="The median. Only with enough cards, and no handicap."
    )
    timings = models.JSONField(
        null=True, blank=True, help_text="For each card, once a page has needed them."
    )

    class Meta:
        verbose_name_plural = "round summaries"
        constraints = [models.UniqueConstraint(name="summary_once", fields=["round", "seat"])]
        indexes = [
            models.Index(name="summary_latest", fields=["player", "ended_at"]),
            *(
                models.Index(name=f"summary_{best}", fields=["player", "same_rank", "jokers", best])
                for best in ("round_ms", "reaction_ms")
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.seat} in round {self.round_id}"


class CatchUp(models.Model):
    """Marks that the player's rounds from before the coach have been summarised."""

    player = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )

    def __str__(self) -> str:
        return f"Catch-up of player {self.player_id}"
