from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.models.links import TOKEN_LENGTH, make_token

WELCOME_LIFE = timedelta(days=7)


def welcome_expiry() -> datetime:
    return timezone.now() + WELCOME_LIFE


class WelcomeLinkQuerySet(models.QuerySet["WelcomeLink"]):
    def working(self) -> "WelcomeLinkQuerySet":
        return self.filter(revoked_at=None, expires_at__gt=timezone.now())

    def any_revoked(self) -> bool:
        return self.exclude(revoked_at=None).exists()

    def revoke(self) -> int:
        return self.working().update(revoked_at=timezone.now())

    def revoke_all(self) -> None:
        if not (self.revoke() or self.any_revoked()):
            self.create(revoked_at=timezone.now())  # Ends 0.2.0's links, which have no rows.


class WelcomeLink(models.Model):
    """The owner's own invite to a private site, for players whom nobody else can invite."""

    token = models.CharField(max_length=TOKEN_LENGTH, unique=True, default=make_token)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=welcome_expiry)
    revoked_at = models.DateTimeField(null=True, blank=True)

    objects = WelcomeLinkQuerySet.as_manager()

    class Meta:
        default_permissions = ("add", "change", "view")

    def __str__(self) -> str:
        return f"Welcome link {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("account_welcome", args=[self.token])
