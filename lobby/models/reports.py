from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from lobby.models.users import User


class ReportQuerySet(models.QuerySet["Report"]):
    def waiting(self) -> "ReportQuerySet":
        return self.filter(state=Report.State.WAITING)


class Report(models.Model):
    """A name for staff to look at. It outlives its reporter, but not the name's owner."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RENAMED = "renamed"
        BANNED = "banned"
        DISMISSED = "dismissed"

    name = models.TextField(help_text="As the reporter saw it.")
    is_alias = models.BooleanField("room nickname", default=False, db_default=False)
    player = models.ForeignKey(User, models.CASCADE, related_name="+")
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    objects = ReportQuerySet.as_manager()

    class Meta:
        verbose_name = "reported name"
        constraints = [
            models.UniqueConstraint(
                name="report_waits_once",
                fields=["reporter", "player", "name", "is_alias"],
                condition=Q(state="waiting"),
            ),
            models.CheckConstraint(name="report_not_of_self", condition=~Q(reporter=F("player"))),
            models.CheckConstraint(
                name="report_waits_or_is_closed",
                condition=Q(state="waiting", closed_at=None)
                | (~Q(state="waiting") & Q(closed_at__isnull=False)),
            ),
        ]

    def __str__(self) -> str:
        # Without the name, which the admin's log would keep after the player is deleted.
        return f"Report {self.pk}"
