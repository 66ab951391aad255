"""Every date here is in the site's time zone."""

from django.db import models
from django.db.models import F, Q

from games.models import Match
from groups.models.groups import NAME_LENGTH, Group, Member


class Kind(models.TextChoices):
    """Of a period."""

    WEEK = "week"
    MONTH = "month"
    SEASON = "season"
    ALL = "all"


class Result(models.Model):
    """A match between two members. Unlike its series, it still has both after one is deleted."""

    match = models.ForeignKey(
        Match, models.CASCADE, related_name="+", db_index=False, db_constraint=False
    )
    group = models.ForeignKey(Group, models.CASCADE, related_name="results", db_index=False)
    day = models.DateField()
    first = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    winner = models.PositiveSmallIntegerField(null=True, help_text="0 for the first.")

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="group_result_once", fields=["match", "group"])]
        indexes = [
            models.Index(name=f"group_result_{field}", fields=[field, "day"])
            for field in ("group", "first", "second")
        ]

    def __str__(self) -> str:
        return f"Result {self.pk}"


class Day(models.Model):
    """A member came on this day. It has the sum of their results, which standings add up."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="days", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="days", db_index=False)
    day = models.DateField()
    played = models.PositiveIntegerField(default=0)
    won = models.PositiveIntegerField(default=0)
    lost = models.PositiveIntegerField(default=0)
    points = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="group_day_once", fields=["member", "day"])]
        indexes = [models.Index(name="group_day_by_date", fields=["group", "day"])]

    def __str__(self) -> str:
        return str(self.day)


class Season(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=NAME_LENGTH)
    first_day = models.DateField()
    last_day = models.DateField()

    class Meta:
        default_permissions = ()
        ordering = ["-first_day", "-pk"]
        constraints = [
            models.CheckConstraint(
                name="season_in_order", condition=Q(first_day__lte=F("last_day"))
            )
        ]

    def __str__(self) -> str:
        return self.name


class Title(models.Model):
    """The champions of a period that has ended. One in which nobody scored has no row."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="titles", db_index=False)
    kind = models.CharField(max_length=6, choices=Kind)
    season = models.OneToOneField(Season, models.CASCADE, null=True, related_name="+")
    first_day = models.DateField()
    last_day = models.DateField()
    crowned_at = models.DateTimeField(help_text="Only those who were members then can hold it.")
    champions = models.ManyToManyField(Member, related_name="titles")
    points = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()
        ordering = ["-last_day", "first_day"]
        constraints = [
            models.UniqueConstraint(
                name="title_once", fields=["group", "kind", "first_day"], condition=Q(season=None)
            )
        ]
        indexes = [models.Index(name="title_by_date", fields=["group", "last_day"])]

    def __str__(self) -> str:
        return f"{self.kind.capitalize()} from {self.first_day}"
