from datetime import datetime, timedelta

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from games.names import FORMER_PLAYER
from lobby.codes import INVITE_LENGTH
from lobby.models import User
from lobby.models.friends import LINK_LENGTH, link_code
from rooms.models import Room

MAX_MEMBERS = 200
NAME_LENGTH = 40
CALLED_FOR = timedelta(minutes=30)
STILL_THERE = Q(left_at=None) | Q(in_care=True)
"""A member, or a removed child whom the group still looks after."""


class GroupQuerySet(models.QuerySet["Group"]):
    def lock(self, group_id: int) -> "Group":
        """In a transaction. Whatever changes a group or anything in it calls this first."""
        self.filter(pk=group_id).update(revision=F("revision") + 1)
        return self.get(pk=group_id)


class Group(models.Model):
    """A family or a class."""

    name = models.CharField(max_length=NAME_LENGTH)
    code = models.CharField(max_length=INVITE_LENGTH, unique=True)
    link_code = models.CharField(max_length=LINK_LENGTH, unique=True, default=link_code)
    door_until = models.DateTimeField(null=True, help_text="Till then, a child taps their name.")
    crowned_until = models.DateField(
        db_index=True, help_text="Periods that ended before this day have their champions."
    )
    revision = models.PositiveBigIntegerField(default=0, help_text="Rises each time it is locked.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = GroupQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("group", args=[self.code])

    @property
    def link(self) -> str:
        return reverse("group_link", args=[self.link_code])

    def change(self, **fields: object) -> None:
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=fields)


class MemberQuerySet(models.QuerySet["Member"]):
    def current(self) -> "MemberQuerySet":
        """Banned ones too."""
        return self.filter(left_at=None)

    def active(self) -> "MemberQuerySet":
        return self.current().filter(user__is_active=True)

    def leaders(self) -> "MemberQuerySet":
        return self.active().filter(leads_since__isnull=False)

    def at(self, moment: datetime) -> "MemberQuerySet":
        return self.filter(Q(left_at=None) | Q(left_at__gt=moment), joined_at__lte=moment)


class Member(models.Model):
    """A player's place in a group. The row outlives them, for the others' points."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="members", db_index=False)
    # With a constraint, a server of the last release could not delete the user.
    user = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="group_places", db_constraint=False
    )
    joined_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True)
    was_removed = models.BooleanField(default=False, help_text="And so cannot use the link.")
    leads_since = models.DateTimeField(null=True)
    in_care = models.BooleanField(default=False, help_text="A child, whom its leaders look after.")
    cared_since = models.DateTimeField(default=timezone.now, help_text="If they are in care.")
    allows_links = models.BooleanField(default=False)
    allows_account = models.BooleanField(default=False)
    was_asked = models.BooleanField(default=False, help_text="A guest, asked to come into care.")
    came_in_at = models.DateTimeField(null=True, help_text="By the door, since it last opened.")
    called_at = models.DateTimeField(null=True, help_text="To a game night, with no answer yet.")
    looked_at = models.DateTimeField(null=True, db_index=True, help_text="At the group's page.")

    objects = MemberQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(name="group_member_once", fields=["group", "user"]),
            models.CheckConstraint(
                name="group_leader_is_in_and_no_child",
                condition=Q(leads_since=None) | Q(left_at=None, in_care=False),
            ),
            models.CheckConstraint(
                name="group_removed_has_left",
                condition=Q(was_removed=False) | Q(left_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        # Without the name, which the admin's log would keep after the player is deleted.
        return f"Member {self.pk}"

    @property
    def name(self) -> str:
        return str(self.user or gettext(FORMER_PLAYER))

    @property
    def player(self) -> User:
        """For a member who is known to have a user still."""
        assert self.user
        return self.user

    @property
    def is_leader(self) -> bool:
        return self.leads_since is not None

    @property
    def role(self) -> str:
        """For downloads and the admin."""
        return "leader" if self.is_leader else "child" if self.in_care else "member"

    @property
    def is_called(self) -> bool:
        return bool(self.called_at and timezone.now() - self.called_at < CALLED_FOR)

    def change(self, **fields: object) -> None:
        """Only these are written, because `looked_at` changes without the group's lock."""
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=fields)


class Evening(models.Model):
    """One of a group's game nights."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="evenings")
    room = models.OneToOneField(Room, models.CASCADE, related_name="evening", db_constraint=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Evening {self.pk}"
