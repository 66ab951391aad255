"""Players and invites. Nothing here has a foreign key into `games`, so the apps migrate apart."""

from datetime import datetime, timedelta

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from lobby.codes import INVITE_LENGTH, make_code

INVITE_LIFE = timedelta(days=1)


class User(AbstractUser):
    is_guest = models.BooleanField(
        "guest", default=False, help_text="Has played without signing up, and has no password."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="user_name_unique_in_any_case"),
            models.CheckConstraint(
                name="user_guest_is_not_staff",
                condition=Q(is_guest=False) | Q(is_staff=False, is_superuser=False),
                violation_error_message="A guest cannot be staff.",
            ),
        ]


def invite_expiry() -> datetime:
    return timezone.now() + INVITE_LIFE


class Invite(models.Model):
    code = models.CharField(max_length=INVITE_LENGTH, unique=True, default=make_code)
    host = models.ForeignKey(User, models.CASCADE, related_name="invites")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=invite_expiry)
    accepted_at = models.DateTimeField(null=True, blank=True)
    accepted_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    series_id = models.UUIDField(null=True, blank=True, unique=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="invite_not_accepted_by_host", condition=~Q(accepted_by=F("host"))
            ),
            models.CheckConstraint(
                name="invite_accepted_has_table",
                condition=Q(accepted_at=None, series_id=None, accepted_by=None)
                | Q(accepted_at__isnull=False, series_id__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("invite", args=[self.code])

    @property
    def is_open(self) -> bool:
        return self.accepted_at is None and self.expires_at > timezone.now()
