import uuid
from datetime import datetime

from django.conf import settings
from django.db import models
from django.db.models import Case, F, Func, OuterRef, Q, When
from django.db.models.lookups import IsNull
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from games import wording
from games.models.options import TableOptions
from games.names import BOT_NAMES, FORMER_PLAYER, TWIN, TWIN_NAME
from games.rules.pairs import BOTH, Pair, other
from games.table.results import ClosedBy, CloseReason
from games.table.terms import Level

LEVELS = [(level.value, level.capitalize()) for level in Level]
BOTS = [*LEVELS, (TWIN, TWIN.capitalize())]
ALIAS_LENGTH = 30
CLOSERS, CLOSE_REASONS = (
    [(each.value, each.replace("_", " ").capitalize()) for each in kind]
    for kind in (ClosedBy, CloseReason)
)
SUMMED_HELP = "Who sat here when the series went into the summary of this seat's player."
# Such as "12 v 0". A merge or a deletion changes it, which makes a summary stale.
# Not `Concat`, whose parameters keep SQLite from matching it to an index.
PLAYER_IDS = Func(
    *(
        Func(f"player_{seat}", template="CAST(COALESCE(%(expressions)s, 0) AS TEXT)")
        for seat in BOTH
    ),
    # In alphabetical order, as a migration has them, or `makemigrations` sees a change.
    arg_joiner=" || ' v ' || ",
    output_field=models.TextField(),
    template="(%(expressions)s)",
)
NAMED_PEOPLE = Q(bot_level="", solo=False, uses_aliases=False)
NAME_FIELDS = ("bot_level", "solo", "uses_aliases", "alias_0", "alias_1")
"""What `Series.names` reads, besides the players."""


def is_unsummed(seat: int) -> Q:
    """Not yet in the summary of that seat's player, or changed since it went in."""
    # PostgreSQL expects few rows from IS NULL, and so uses the index. From <> it expects them all.
    same = When(Q(**{f"summed_{seat}": PLAYER_IDS}), then=F(f"summed_{seat}"))
    return Q(IsNull(Case(same), True))


def seats_sheltered_player(through: str = "") -> Q:
    """`Series.has_sheltered_player`, for a query. `through` leads to the series."""
    first, second = (Q(**{f"{through}player_{seat}__is_sheltered": True}) for seat in BOTH)
    return first | second


class SeriesQuerySet(models.QuerySet["Series"]):
    def played_by(self, user_id: int) -> "SeriesQuerySet":
        return self.filter(Q(player_0=user_id) | Q(player_1=user_id))

    def open_for(self, user_id: int) -> "SeriesQuerySet":
        """As `played_by` and `open`, but SQLite reads none of the closed ones."""
        first, second = (Q(closed_at=None, **{f"player_{seat}": user_id}) for seat in BOTH)
        return self.filter(first | second)

    def between(self, one_id: int | OuterRef, other_id: int | OuterRef) -> "SeriesQuerySet":
        """Under their own names."""
        first, second = Q(player_0=one_id, player_1=other_id), Q(player_0=other_id, player_1=one_id)
        return self.filter(first | second).named()

    def with_bots(self, user_id: int) -> "SeriesQuerySet":
        return self.filter(player_0=user_id).exclude(bot_level="")

    def newest_ids(
        self, limit: int, user_id: int, opponent_id: int | None = None
    ) -> list[uuid.UUID]:
        """This player's. A query for each seat can stop early, where one for both would sort."""
        found: list[tuple[datetime, uuid.UUID]] = []
        for seat in BOTH:
            seated = self.filter(**{f"player_{seat}": user_id})
            if opponent_id is not None:
                seated = seated.filter(**{f"player_{other(seat)}": opponent_id})
            found += seated.order_by("-created_at").values_list("created_at", "pk")[:limit]
        return [pk for _, pk in sorted(found, reverse=True)[:limit]]

    def named(self) -> "SeriesQuerySet":
        """Tables where both saw real names. Only these may show that two users have met."""
        return self.filter(uses_aliases=False)

    def aliased(self) -> "SeriesQuerySet":
        return self.filter(uses_aliases=True)

    def open(self) -> "SeriesQuerySet":
        return self.filter(closed_at=None)

    def in_play(self) -> "SeriesQuerySet":
        """Open, with a match under way or the first still to start."""
        return self.open().filter(matches__ended_at=None, solo=False)


class Series(TableOptions):
    """The run of matches at one table. Its id is the table's, and its terms its latest match's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player_0 = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
    )
    player_1 = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        db_index=False,
    )
    bot_level = models.CharField(
        max_length=10, choices=BOTS, blank=True, help_text="Set when a bot has seat 1."
    )
    reflexes = models.JSONField(
        null=True, blank=True, help_text="A twin bot's reaction times: see games.table.reflexes."
    )
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    close_ordered = models.BooleanField(default=False, help_text="The servers are to close it.")
    closed_by = models.CharField(
        max_length=12, choices=CLOSERS, blank=True, default="", db_default=""
    )
    close_reason = models.CharField(
        max_length=12, choices=CLOSE_REASONS, blank=True, default="", db_default=""
    )
    forfeited_by = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The seat that is to lose as the table closes."
    )
    simulated = models.BooleanField(default=False, help_text="Made by the demo_data command.")
    solo = models.BooleanField(
        default=False, db_default=False, help_text="A time trial, which has no seat 1 and no match."
    )
    # For a table that was arranged for its players, as one of many.
    one_match = models.BooleanField("no rematch", default=False, db_default=False)
    absence_forfeits = models.BooleanField(default=False, db_default=False)
    back_to = models.CharField(
        max_length=50, blank=True, default="", db_default="", help_text="The page that arranged it."
    )
    uses_aliases = models.BooleanField(
        default=False, db_default=False, help_text="The two know each other only by these names."
    )
    alias_0 = models.CharField(max_length=ALIAS_LENGTH, blank=True, default="", db_default="")
    alias_1 = models.CharField(max_length=ALIAS_LENGTH, blank=True, default="", db_default="")
    summed_0 = models.TextField(default="", db_default="", editable=False, help_text=SUMMED_HELP)
    summed_1 = models.TextField(default="", db_default="", editable=False, help_text=SUMMED_HELP)

    objects = SeriesQuerySet.as_manager()

    class Meta(TableOptions.Meta):
        verbose_name_plural = "series"
        constraints = [
            *TableOptions.Meta.constraints,
            models.CheckConstraint(
                name="series_has_two_players", condition=~Q(player_0=F("player_1"))
            ),
            models.CheckConstraint(
                name="series_seat_1_is_bot_or_person",
                condition=Q(bot_level="")
                | Q(player_1=None, bot_level__in=[*map(str, Level)])
                | Q(player_1=None, bot_level=TWIN, reflexes__isnull=False),
            ),
        ]
        indexes = [
            models.Index(name="series_open", fields=["created_at"], condition=Q(closed_at=None)),
            models.Index(name="series_open_by_id", fields=["id"], condition=Q(closed_at=None)),
            # With these, no everyday page reads all of a player's series.
            models.Index(name="series_pair", fields=["player_0", "player_1", "created_at"]),
            models.Index(
                name="series_with_bot",
                fields=["player_0", "created_at"],
                condition=~Q(bot_level=""),
            ),
            *(
                models.Index(
                    name=f"series_{name}_{seat}",
                    fields=[f"player_{seat}", "created_at"],
                    condition=condition,
                )
                for seat in BOTH
                for name, condition in [
                    ("all", None),
                    ("open", Q(closed_at=None)),
                    ("named", NAMED_PEOPLE),
                    ("aliased", Q(uses_aliases=True)),
                    ("unsummed", is_unsummed(seat)),
                ]
            ),
        ]

    def __str__(self) -> str:
        return " v ".join(self.names_for_staff(self.bot_level))

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

    @property
    def is_named(self) -> bool:
        """See `SeriesQuerySet.named`."""
        return not self.uses_aliases

    @property
    def is_arranged(self) -> bool:
        """Whether a tournament opened it: only those and time trials have `one_match`."""
        return self.one_match and not self.solo

    @property
    def has_sheltered_player(self) -> bool:
        """A child whom no stranger may watch, so that no link may lead here."""
        return any(player and player.is_sheltered for player in (self.player_0, self.player_1))

    @property
    def names(self) -> Pair[str]:
        """For pages: a bot or a former player is named in the reader's language."""
        return self.names_with(self.bot_level)

    @property
    def english_names(self) -> Pair[str]:
        """For exports, logs and anything stored."""
        with translation.override(None):
            return self.names

    @property
    def terms(self) -> list[SafeString]:
        """The options, as HTML."""
        return wording.terms_as_html(self.options, self.names)

    def names_with(self, bot_level: str) -> Pair[str]:
        bot = TWIN_NAME if bot_level == TWIN else bot_level and BOT_NAMES[Level(bot_level)]
        former = translation.gettext(FORMER_PLAYER)
        if self.solo:
            # Translators: Stands in for the opponent of someone who plays alone, against time.
            return str(self.player_0 or former), translation.gettext("The clock")
        if self.uses_aliases:
            return self.alias_0 or former, self.alias_1 or former
        return str(self.player_0 or former), str(self.player_1 or bot or former)

    def names_for_staff(self, bot_level: str) -> Pair[str]:
        """In English, with the real name after an alias. Never for a player's page."""
        with translation.override(None):
            names = self.names_with(bot_level)
        if not self.uses_aliases:
            return names
        first, second = (
            f"{alias} ({player})" if player and str(player) != alias else alias
            for alias, player in zip(names, (self.player_0, self.player_1), strict=True)
        )
        return first, second

    def seat_of(self, user_id: int | None) -> int | None:
        players = (self.player_0_id, self.player_1_id)
        return players.index(user_id) if user_id is not None and user_id in players else None
