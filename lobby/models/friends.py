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
