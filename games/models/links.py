import re
import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from games.models.matches import SEATS, Round
from games.models.series import Series
from games.rules.pairs import BOTH

TOKEN_LENGTH = 32
TOKEN = re.compile(f"[0-9a-f]{{{TOKEN_LENGTH}}}")
LINK_FIELD = "link"
"""Holds the token in the address of a spectator's page or socket."""


def make_token() -> str:
    """Only letters and digits, which no chat app takes for formatting or trims off."""
    return secrets.token_hex(TOKEN_LENGTH // 2)


class ReplayLink(models.Model):
    """Lets whoever holds it watch one round, from the seat of the player who made it.

    It belongs to the seat and not the user, so it follows a guest who signs in to an account.
    """

    token = models.CharField(max_length=TOKEN_LENGTH, unique=True, default=make_token)
    round = models.ForeignKey(Round, models.CASCADE, related_name="links", db_index=False)
    seat = models.PositiveSmallIntegerField(choices=SEATS)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="replay_link_once", fields=["round", "seat"]),
            models.CheckConstraint(name="replay_link_has_seat", condition=Q(seat__in=BOTH)),
        ]

    def __str__(self) -> str:
        return f"Seat {self.seat}'s link to round {self.round_id}"

    def get_absolute_url(self) -> str:
        return reverse("shared_replay", args=[self.token])


class WatchLink(models.Model):
    """Lets whoever holds it watch one table. The two players have the one link between them."""

    token = models.CharField(max_length=TOKEN_LENGTH, unique=True, default=make_token)
    series = models.OneToOneField(Series, models.CASCADE, related_name="+")
    seat = models.PositiveSmallIntegerField(choices=SEATS, help_text="Its maker's.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [
            models.CheckConstraint(name="watch_link_has_seat", condition=Q(seat__in=BOTH)),
        ]

    def __str__(self) -> str:
        return f"The link to watch table {self.series_id}"

    def get_absolute_url(self) -> str:
        return f"{reverse('watch', args=[self.series_id])}?{LINK_FIELD}={self.token}"
