from django.conf import settings
from django.db import models

from games.models.matches import Match

START_MU = 25.0
START_POINTS = 1_000
POINTS_A_MU = 40
MIN_POINTS = 100
PROVISIONAL_MATCHES = 10


def points_for(mu: float) -> int:
    return max(MIN_POINTS, round(START_POINTS + POINTS_A_MU * (mu - START_MU)))


class Rating(models.Model):
    """A player's rating after one match. Ids run in the order that matches were rated."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="ratings", db_index=False)
    # The bare id outlives a deleted account: without it, voiding an old match could not correct the
    # ratings of that player's opponents.
    player = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.DO_NOTHING,
        db_constraint=False,
        db_index=False,
        related_name="+",
    )
    mu = models.FloatField()
    sigma = models.FloatField()
    matches = models.PositiveIntegerField(help_text="Rated matches so far, this one included.")

    class Meta:
        constraints = [models.UniqueConstraint(name="rating_once", fields=["match", "player"])]
        indexes = [models.Index(name="rating_latest", fields=["player", "-id"])]

    def __str__(self) -> str:
        return str(self.points)

    @property
    def points(self) -> int:
        return points_for(self.mu)

    @property
    def is_provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES


class StaleRating(models.Model):
    """A void took away a player's rating, and later ones have yet to be worked out again."""

    player_id = models.BigIntegerField()
    since = models.BigIntegerField(help_text="The id that the rating had.")

    def __str__(self) -> str:
        return f"Player {self.player_id}, since rating {self.since}"
