from django.db import models

from realtime.incidents import Kind


class Incident(models.Model):
    """Something that went wrong on any server, and how often it did in the hour after."""

    kind = models.CharField(max_length=12, choices=Kind)
    detail = models.TextField(blank=True)
    first_at = models.DateTimeField("first")
    last_at = models.DateTimeField("last", db_index=True)
    times = models.PositiveIntegerField()
    longest_ms = models.PositiveIntegerField("longest (ms)", default=0, help_text="Of a stall.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.get_kind_display()
