from datetime import datetime, timedelta

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from games.models import TableOptions
from lobby.codes import INVITE_LENGTH, make_code
from lobby.models.users import User

INVITE_LIFE = timedelta(days=1)


def invite_expiry() -> datetime:
    return timezone.now() + INVITE_LIFE


class InviteQuerySet(models.QuerySet["Invite"]):
    def open(self) -> "InviteQuerySet":
        unanswered = self.filter(accepted_at=None, cancelled_at=None, expires_at__gt=timezone.now())
        return unanswered.exclude(kind="challenge", invitee=None)

    def joined(self) -> "InviteQuerySet":
        """Accepted by a person, and neither called off nor expired."""
        return self.filter(
            accepted_by__isnull=False, called_off=False, expires_at__gt=timezone.now()
        )


class Invite(TableOptions):
    """The offer of seat 1 at a table that opens when it is accepted."""

    class Kind(models.TextChoices):
        LINK = "link", "For whoever has the link"
        CHALLENGE = "challenge", "For one friend or opponent"
        OPEN = "open", "For whoever else is waiting"

    code = models.CharField(max_length=INVITE_LENGTH, unique=True, default=make_code)
    kind = models.CharField(max_length=9, choices=Kind, default=Kind.LINK)
    host = models.ForeignKey(User, models.CASCADE, related_name="invites")
    # A challenge outlives the friend's account, so that its waiting room can say what happened.
    invitee = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="challenges"
    )
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    expires_at = models.DateTimeField(default=invite_expiry, db_index=True)
    cancelled_at = models.DateTimeField(null=True, blank=True)
    declined = models.BooleanField(default=False, help_text="It was the invitee who cancelled it.")
    accepted_at = models.DateTimeField(null=True, blank=True)
    accepted_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    series_id = models.UUIDField(null=True, blank=True, db_index=True)
    """Two friends who take each other's invites share one table."""
    called_off = models.BooleanField(
        default=False, db_default=False, help_text="It was accepted, and then a player gave it up."
    )
    note_dismissed = models.BooleanField(
        default=False, db_default=False, help_text="Its invitee missed it, and has seen that."
    )
    seen_at = models.DateTimeField(
        null=True, blank=True, help_text="When a player who waits for anyone last asked for news."
    )

    objects = InviteQuerySet.as_manager()

    class Meta(TableOptions.Meta):
        constraints = [
            *TableOptions.Meta.constraints,
            models.CheckConstraint(
                name="invite_not_accepted_by_host", condition=~Q(accepted_by=F("host"))
            ),
            models.CheckConstraint(
                name="invite_accepted_has_table",
                condition=Q(accepted_at=None, series_id=None, accepted_by=None)
                | Q(accepted_at__isnull=False, series_id__isnull=False, cancelled_at=None),
            ),
            models.CheckConstraint(
                name="invite_only_challenge_has_invitee",
                condition=Q(kind="challenge") | Q(kind__in=["link", "open"], invitee=None),
            ),
            models.CheckConstraint(
                name="invite_called_off_was_accepted",
                condition=Q(called_off=False) | Q(accepted_at__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("invite", args=[self.code])

    @property
    def is_open(self) -> bool:
        ended = self.accepted_at or self.cancelled_at or self.lost_invitee
        return not ended and self.expires_at > timezone.now()

    @property
    def is_joined(self) -> bool:
        return (
            bool(self.accepted_by_id) and not self.called_off and self.expires_at > timezone.now()
        )

    @property
    def lost_invitee(self) -> bool:
        return self.kind == self.Kind.CHALLENGE and self.invitee_id is None

    def has_player(self, user_id: int | None) -> bool:
        return user_id is not None and user_id in (self.host_id, self.accepted_by_id)
