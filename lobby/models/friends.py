from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from lobby.models.users import User


class Friendship(models.Model):
    """One row for the two, with the lower id first."""

    first = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="friendship_once", fields=["first", "second"]),
            models.CheckConstraint(name="friendship_in_order", condition=Q(first__lt=F("second"))),
        ]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"


class FriendRequest(models.Model):
    """It stays after a decline, to count the declines."""

    sender = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    recipient = models.ForeignKey(User, models.CASCADE, related_name="+")
    pending = models.BooleanField(default=True)
    declines = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="request_once", fields=["sender", "recipient"]),
            models.CheckConstraint(name="request_not_to_self", condition=~Q(sender=F("recipient"))),
        ]

    def __str__(self) -> str:
        return f"{self.sender} to {self.recipient}"


class Block(models.Model):
    """Any row parts the two everywhere.

    There is one for each name that the player was blocked under, and each is lifted by itself.
    With one for the pair, blocking a guessed name would show whether it is behind an alias.
    """

    blocker = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")
    alias = models.TextField(
        blank=True, default="", db_default="", help_text="All that the blocker knows them by."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(name="block_once", fields=["blocker", "blocked", "alias"]),
            models.CheckConstraint(name="block_not_self", condition=~Q(blocker=F("blocked"))),
        ]

    def __str__(self) -> str:
        return f"{self.blocker} blocks {self.blocked}"

    @property
    def shown_name(self) -> str:
        """For the blocker."""
        return self.alias or str(self.blocked)
