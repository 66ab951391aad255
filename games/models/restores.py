import secrets

from django.db import models
from django.utils import timezone


def make_mark() -> str:
    return secrets.token_hex(4)


class Restore(models.Model):
    """The database was put back from a backup, so all live state from before is out of date.

    Every revision written since begins with the latest `mark`: see `games.live.repository`.
    """

    mark = models.CharField(max_length=8, default=make_mark)
    restored_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The restore of {self.restored_at:%Y-%m-%d}"

    @classmethod
    def latest_mark(cls) -> bytes:
        """Empty on a site that was never restored."""
        latest = cls.objects.order_by("pk").last()
        return bytes.fromhex(latest.mark) if latest else b""
