from collections.abc import Mapping
from typing import Any, ClassVar, TypeGuard

from django.contrib.auth import models as auth_models
from django.db import models
from django.db.models import Q
from django.utils import timezone

from games.series import closing
from lobby.models.welcome import WelcomeLink
from lobby.names import pictures, rules, search, spelling
from lobby.names.pictures import Picture
from realtime.access import privacy

SAVED_WITH = {
    **search.SKELETON_OF,
    "replaced_name": "replaced_skeleton",
    "password": "recovery_hash",
}


class SkeletonField(models.TextField[str, str]):
    """Set from the name on every insert and save, `bulk_create` included."""

    source = "username"

    def pre_save(self, model_instance: Any, add: bool) -> str:
        skeleton = spelling.skeleton(getattr(model_instance, self.source))
        setattr(model_instance, self.attname, skeleton)
        return skeleton


class NicknameSkeletonField(SkeletonField):
    source = "nickname"


class ReplacedSkeletonField(SkeletonField):
    source = "replaced_name"


class UserManager(auth_models.UserManager["User"]):
    use_in_migrations = False

    def get_by_natural_key(self, username: str | None) -> "User":
        """`createsuperuser` asks this whether a name is taken."""
        return self.get(skeleton=spelling.skeleton(username or ""))

    def lock(self, *users: "User") -> list["User"]:
        """Lock these rows, and return those that still exist, freshly read.

        Until the transaction ends, nobody else can change them or commit a row that points at them.
        """
        rows = self.filter(pk__in=[user.pk for user in users])
        return list(rows.order_by("pk").select_for_update())

    def lock_pair(self, one: "User", other: "User") -> None:
        """A weaker lock, so that two people who act on each other at once take turns."""
        pair = self.filter(pk__in=(one.pk, other.pk)).order_by("pk")
        list(pair.select_for_update(no_key=True).values_list("pk"))

    def named(self, part: str) -> models.QuerySet["User"]:
        """The users whose name contains `part`, for the admin's search."""
        return search.containing(self.all(), part)

    def rows_naming(self, rows: models.QuerySet[Any], column: str, part: str) -> Q:
        """The same search, for a name that another table keeps."""
        return search.in_column(rows, column, part)

    def called(self, typed: str, names: Mapping[int, str]) -> list[int]:
        """The ids whose name in `names` matches `typed`, ignoring case, accents and spaces."""
        wanted = spelling.plain(typed)
        return [pk for pk, name in names.items() if spelling.plain(name) == wanted]


class User(auth_models.AbstractUser):
    username = models.CharField(
        "name", max_length=rules.MAX_LENGTH, unique=True, validators=[rules.validate_name]
    )
    skeleton = SkeletonField(unique=True, editable=False)
    nickname = models.CharField(
        max_length=rules.MAX_LENGTH,
        blank=True,
        db_default="",
        default="",
        validators=[rules.validate_name],
        help_text="What a guest is called in place of their name. Others may have it too.",
    )
    nickname_skeleton = NicknameSkeletonField(db_default="", default="", editable=False)
    replaced_name = models.CharField(
        max_length=rules.MAX_LENGTH,
        db_default="",
        default="",
        editable=False,
        help_text="Taken away by staff. It still signs in, until the player has seen the new one.",
    )
    replaced_skeleton = ReplacedSkeletonField(db_default="", default="", editable=False)
    is_guest = models.BooleanField(
        "guest", default=False, help_text="Has played without signing up, and has no password."
    )
    was_guest = models.BooleanField("was a guest first", default=False, editable=False)
    was_invited = models.BooleanField(
        "came by an invite", db_default=False, default=False, editable=False
    )
    # A group's leaders decide these three, and `groups` writes them.
    in_care = models.BooleanField(
        "child in a leader's care", default=False, db_default=False, editable=False
    )
    is_sheltered = models.BooleanField(
        "meets only their groups", default=False, db_default=False, editable=False
    )
    is_let_go = models.BooleanField(
        "child who may sign up", default=False, db_default=False, editable=False
    )
    is_simulated = models.BooleanField(
        "simulated", default=False, editable=False, help_text="Made by the demo_data command."
    )
    signed_up_at = models.DateTimeField(null=True, editable=False, db_index=True)
    recovery_hash = models.CharField(max_length=128, blank=True, editable=False)
    requests_from_opponents_only = models.BooleanField(default=False, db_default=False)
    was_asked_to_sign_up = models.BooleanField(default=False, db_default=False, editable=False)
    # Each of these is empty until the player chooses.
    animal = models.CharField(
        max_length=12, choices=pictures.ANIMALS, blank=True, default="", db_default=""
    )
    colour = models.CharField(
        max_length=12, choices=pictures.COLOURS, blank=True, default="", db_default=""
    )
    language = models.CharField(max_length=12, default="", db_default="", editable=False)
    last_level = models.CharField(max_length=10, default="", db_default="", editable=False)
    last_terms = models.JSONField(null=True, editable=False)
    table_settings = models.JSONField(null=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()
    _password: str | None

    class Meta:
        indexes = [models.Index(name="user_replaced_name", fields=["replaced_skeleton"])]
        constraints = [
            models.CheckConstraint(
                name="user_guest_is_not_staff",
                condition=Q(is_guest=False) | Q(is_staff=False, is_superuser=False),
                violation_error_message="A guest cannot be staff.",
            ),
            models.CheckConstraint(
                name="user_nickname_is_for_guests",
                condition=Q(is_guest=True) | Q(nickname=""),
                violation_error_message="Only a guest has a nickname.",
            ),
        ]

    def __str__(self) -> str:
        return self.nickname or self.username

    def save(self, **kwargs: Any) -> None:
        if not self.is_guest and not self.signed_up_at:
            self.signed_up_at = timezone.now()
            if privacy.is_open_to_strangers() and not kwargs.get("update_fields"):
                self.requests_from_opponents_only = True
        # An old recovery code could undo a password change. A rehash leaves `_password` unset.
        if self._password is not None or not self.has_usable_password():
            self.recovery_hash = ""
        if named := {*(kwargs.get("update_fields") or ())}:
            kwargs["update_fields"] = named | {SAVED_WITH[name] for name in named & {*SAVED_WITH}}
        fields, existed = kwargs.get("update_fields"), not self._state.adding
        super().save(**kwargs)
        # Here, because the admin's forms and `changepassword` go through nothing else of ours.
        if existed and (fields is None or {"password", "is_active"} & set(fields)):
            closing.account_changed(self.pk)
        if existed and not self.is_active and (fields is None or "is_active" in fields):
            WelcomeLink.objects.revoke_all()  # They may have kept one.
            self.devices.update(is_remembered=False)
            self.sign_in_codes.all().delete()
            self.codes_for_children.all().delete()

    def change(self, **fields: object) -> None:
        """Write only these, and only if that changes anything."""
        if any(getattr(self, name) != value for name, value in fields.items()):
            User.objects.filter(pk=self.pk).update(**fields)
            for name, value in fields.items():
                setattr(self, name, value)

    @property
    def has_powers(self) -> bool:
        return self.is_staff or self.is_superuser

    @property
    def may_use_codes(self) -> bool:
        """Staff always type their password, so that a borrowed phone gives no lasting power."""
        return self.is_active and not (self.has_powers or self.is_simulated)

    @property
    def may_sign_up(self) -> bool:
        """Whether this guest's games can become an account's, by signing up or in."""
        return self.is_guest and (self.is_let_go or not self.in_care)

    @property
    def picture(self) -> Picture:
        first = pictures.first_picture(self.pk, self.username if self.is_guest else "")
        return Picture(self.animal or first.animal, self.colour or first.colour)

    def picture_as(self, alias: str) -> Picture:
        """Their own would show who is behind another name, unless they have chosen no name."""
        is_nameless = self.is_guest and not self.nickname
        if is_nameless or spelling.plain(alias) == spelling.plain(str(self)):
            return self.picture
        return pictures.of_alias(alias)

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return spelling.tidy(username) if isinstance(username, str) else username

    def check_name(self, typed: str) -> str:
        """`typed` as this user's new name, or a `ValidationError` that says why not."""
        name = spelling.tidy(typed)
        rules.check_length(name)
        rules.validate_name(name)
        if not self.is_staff:
            rules.refuse_staff_name(name)
        if (
            twin := User.objects.filter(skeleton=spelling.skeleton(name))
            .exclude(pk=self.pk)
            .first()
        ):
            raise rules.taken(name, by=twin.username)
        return name


def has_account(visitor: object) -> TypeGuard[User]:
    return isinstance(visitor, User) and not visitor.is_guest
