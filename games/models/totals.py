from django.conf import settings
from django.db import models
from django.db.models.functions import Now


class PlayerSummary(models.Model):
    """A player's old series, added up. A cache: see `games.history.stored_totals`."""

    # No constraint, so that a server that does not know this table can still delete an account.
    player = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        primary_key=True,
        db_constraint=False,
        related_name="+",
    )
    version = models.PositiveSmallIntegerField(default=0)
    until = models.DateTimeField(db_default=Now(), help_text="Its series began before this.")
    voids = models.PositiveIntegerField(default=0, help_text="The player's void matches then.")
    totals = models.BinaryField(help_text="The totals, as MessagePack.")

    def __str__(self) -> str:
        return f"Summary of player {self.player_id}"
