"""Short-lived rows that every server process must see."""

from django.db import models

from lobby.models.users import User


class Presence(models.Model):
    """A user with a socket open on one process. It expires, in case that process is killed."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    process = models.CharField(max_length=16)
    playing = models.BooleanField()
    table_id = models.UUIDField(null=True, blank=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="presence_once", fields=["process", "user"])]

    def __str__(self) -> str:
        return f"{self.user} on {self.process}"


class Tally(models.Model):
    """How often something limited was done: see `lobby.limits`."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name_plural = "tallies"

    def __str__(self) -> str:
        return self.key
