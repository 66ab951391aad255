from datetime import datetime, timedelta

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from lobby.codes import make_code
from lobby.models.users import User

LINK_LENGTH = 12
LINK_LIFE = timedelta(days=7)


def link_code() -> str:
    return make_code(LINK_LENGTH)


def link_expiry() -> datetime:
    return timezone.now() + LINK_LIFE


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


class FriendLinkQuerySet(models.QuerySet["FriendLink"]):
    def working(self) -> "FriendLinkQuerySet":
        return self.filter(used_at=None, expires_at__gt=timezone.now())


class FriendLink(models.Model):
    """Makes one person its owner's friend. Withdrawing it makes it expire."""

    code = models.CharField(max_length=LINK_LENGTH, unique=True, default=link_code)
    # With constraints, a server of the last release could not delete the users.
    owner = models.ForeignKey(
        User, models.CASCADE, related_name="friend_links", db_constraint=False
    )
    used_by = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", db_constraint=False
    )
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=link_expiry, db_index=True)
    used_at = models.DateTimeField(null=True)

    objects = FriendLinkQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Friend link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("friend_link", args=[self.code])

    @property
    def works(self) -> bool:
        return not self.used_at and self.expires_at > timezone.now()
