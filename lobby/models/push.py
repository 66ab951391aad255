"""What Web Push needs. Both are in the database, so that a backup has them."""

from django.db import models
from django.utils import timezone

from lobby.models.devices import Device

MAX_ADDRESS_LENGTH = 2_000


class PushKey(models.Model):
    """The site's one VAPID key. Every subscription is made for it, and works with no other."""

    private_pem = models.TextField()
    public = models.CharField(max_length=87)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.public


class PushSubscription(models.Model):
    """One player's, on one browser. It ends with their `Device` there."""

    device = models.OneToOneField(Device, models.CASCADE, related_name="push", db_constraint=False)
    endpoint = models.CharField(max_length=MAX_ADDRESS_LENGTH)
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    language = models.CharField(max_length=10, help_text="For a player who has chosen none.")
    site = models.CharField(max_length=255, help_text="The host name that the browser used.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Subscription {self.pk}"
