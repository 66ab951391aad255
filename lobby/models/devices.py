"""Where a player is signed in or remembered, and the codes that sign them in somewhere else."""

import textwrap
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from games.models.links import TOKEN, TOKEN_LENGTH, make_token
from lobby.models.users import User

CODE_LIFE = timedelta(minutes=5)


def code_expiry() -> datetime:
    return timezone.now() + CODE_LIFE


def _is_current(auth_hash: str, user: User) -> bool:
    """As for a session: a new password or secret key ends it, however that was set."""
    return constant_time_compare(auth_hash, user.get_session_auth_hash())


class Device(models.Model):
    """One player on one browser, whose device cookie lists the tokens of its rows.

    Each has a token of its own, so that an old copy of that cookie gives away nobody who has
    signed in since.
    """

    token = models.CharField(max_length=TOKEN_LENGTH, unique=True, default=make_token)
    # With a constraint, a server of the last release could not delete the user.
    user = models.ForeignKey(User, models.CASCADE, related_name="devices", db_constraint=False)
    auth_hash = models.CharField(max_length=64)
    session_key = models.CharField(max_length=40, blank=True, db_index=True)
    is_remembered = models.BooleanField("asked to be remembered", default=False)
    kind = models.CharField(max_length=40, blank=True)
    added_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField("last used", default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.kind or "Unknown device"

    @property
    def is_valid(self) -> bool:
        is_recent = timezone.now() - self.seen_at < timedelta(seconds=settings.SESSION_COOKIE_AGE)
        return is_recent and self.user.is_active and _is_current(self.auth_hash, self.user)

    @property
    def can_switch_to(self) -> bool:
        """Whether a tap signs this player in."""
        user = self.user
        return self.is_valid and (user.is_guest or (self.is_remembered and not user.has_powers))


class SignInCode(models.Model):
    """Works once, unless it is on a card."""

    class Purpose(models.TextChoices):
        PLAYER = "player", "Signs in its user"
        CARD = "card", "Signs in a child, as often as they like"
        MOVE = "move", "Takes a browser's cookies to the site's .local name"
        FIRST_ADMIN = "first_admin", "Makes the site's first admin"

    code = models.CharField(max_length=TOKEN_LENGTH, unique=True, default=make_token)
    purpose = models.CharField(max_length=12, choices=Purpose, default=Purpose.PLAYER)
    user = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="sign_in_codes", db_constraint=False
    )
    leader = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="codes_for_children", db_constraint=False
    )
    """Who made it for a child. It ends when they no longer look after that child."""
    # Of its user's password, or for a move, of the address that it was made at.
    auth_hash = models.CharField(max_length=64, blank=True)
    cookies = models.JSONField(default=dict)
    expires_at = models.DateTimeField(default=code_expiry)
    used_at = models.DateTimeField(null=True)
    used_on = models.CharField(max_length=40, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Sign-in code {self.pk}"

    def get_absolute_url(self) -> str:
        """The code is in the query, which no log has."""
        route = "first_admin" if self.purpose == self.Purpose.FIRST_ADMIN else "use_code"
        return reverse(f"account_{route}", query={"code": self.code})

    @classmethod
    def working(cls, purpose: Purpose, token: str) -> "SignInCode | None":
        known = cls.objects.filter(purpose=purpose, code=token)
        code = known.first() if TOKEN.fullmatch(token) else None
        return code if code and code.works else None

    @property
    def spaced(self) -> str:
        return " ".join(textwrap.wrap(self.code, 4))

    @property
    def works(self) -> bool:
        if self.used_at or self.expires_at <= timezone.now():
            return False
        user = self.user
        return not user or (user.may_use_codes and _is_current(self.auth_hash, user))

    def spend(self, on: str = "") -> bool:
        """False if another request just did."""
        unused = SignInCode.objects.filter(pk=self.pk, used_at=None)
        if self.purpose == self.Purpose.CARD:
            return unused.exists()
        return bool(unused.update(used_at=timezone.now(), used_on=on, cookies={}))
