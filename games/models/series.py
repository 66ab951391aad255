import uuid

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from games import wording
from games.models.options import TableOptions
from games.names import BOT_NAMES, FORMER_PLAYER, TWIN, TWIN_NAME
from games.rules.pairs import Pair
from games.table.results import ClosedBy
from games.table.state import Level

LEVELS = [(level.value, level.capitalize()) for level in Level]
BOTS = [*LEVELS, (TWIN, TWIN.capitalize())]
ALIAS_LENGTH = 30
CLOSE_REASONS = [(by.value, by.replace("_", " ").capitalize()) for by in ClosedBy]


class SeriesQuerySet(models.QuerySet["Series"]):
    def played_by(self, user_id: int) -> "SeriesQuerySet":
        return self.filter(Q(player_0=user_id) | Q(player_1=user_id))

    def named(self) -> "SeriesQuerySet":
        """Those where the two saw each other's real names. No other may tie one to the other."""
        return self.filter(uses_aliases=False)

    def open(self) -> "SeriesQuerySet":
        return self.filter(closed_at=None)

    def in_play(self) -> "SeriesQuerySet":
        """Open, with a match under way or the first still to start."""
        return self.open().filter(matches__ended_at=None, solo=False)


class Series(TableOptions):
    """The run of matches at one table. Its id is the table's, and its terms its latest match's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player_0 = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    player_1 = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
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
        max_length=12, choices=CLOSE_REASONS, blank=True, default="", db_default=""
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
            models.Index(name="series_open", fields=["created_at"], condition=Q(closed_at=None))
        ]

    def __str__(self) -> str:
        return " v ".join(self.names_for_staff(self.bot_level))

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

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
            f"{alias} ({player})" if player else alias
            for alias, player in zip(names, (self.player_0, self.player_1), strict=True)
        )
        return first, second

    def seat_of(self, user_id: int | None) -> int | None:
        players = (self.player_0_id, self.player_1_id)
        return players.index(user_id) if user_id is not None and user_id in players else None
