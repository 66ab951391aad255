from collections.abc import Collection

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from lobby.models.users import User


class BlockQuerySet(models.QuerySet["Block"]):
    def between(self, one: object, other: object) -> "BlockQuerySet":
        """By either of the other. Each is a user, an id or an `OuterRef`."""
        return self.filter(Q(blocker=one, blocked=other) | Q(blocker=other, blocked=one))

    def pairs_among(self, user_ids: Collection[int]) -> list[tuple[int, int]]:
        """The pairs where either user has blocked the other. Each once, lower id first."""
        rows = self.filter(blocker__in=user_ids, blocked__in=user_ids)
        return sorted({(min(pair), max(pair)) for pair in rows.values_list("blocker", "blocked")})

    def by_name(self) -> "BlockQuerySet":
        """Without those of an alias, which must not change how a real name is treated."""
        return self.filter(alias="")


class Block(models.Model):
    """Any one block keeps the two players apart everywhere.

    There is one for each name that the player was blocked under, and each is lifted by itself.
    With one for the pair, blocking a guessed name would show whether it is behind an alias.
    """

    blocker = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")
    alias = models.TextField(
        blank=True, default="", db_default="", help_text="All that the blocker knows them by."
    )

    objects = BlockQuerySet.as_manager()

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
