import logging
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from django.urls import reverse
from django.utils import translation
from django.utils.safestring import SafeString
from msgspec import ValidationError

from games import wording
from games.bidi import with_names
from games.models.options import OPTION_FIELDS, options_from
from games.models.series import Series
from games.rules.log import BrokenLogError, RoundLog, from_stored
from games.rules.pairs import BOTH, Pair, other
from games.rules.reactions import typical_reactions
from games.rules.ruleset import STANDARD
from games.rules.score import ROUNDS_IN_A_MATCH, Options
from games.table.results import Ending, RoundResult, WonBy

logger = logging.getLogger(__name__)

ENDINGS = [(ending.value, ending.capitalize()) for ending in Ending]
IMPLAUSIBLE_MS = 250
"""No person sees a move, picks the card and taps it this quickly for half of a round's cards."""
REACTION_HELP = "The median time to play a card, in ms. Empty if too few were played to tell."
HELD_HELP = "The credit that the seat's link drew beyond its usual round trip, in ms."
HINTED_HELP = "The seat's page lit up the cards that fit."
SEATS = [(seat, f"Seat {seat}") for seat in BOTH]
TERM_FIELDS = (*OPTION_FIELDS, "bot_level")
COUNTED = Q(voided_at=None) & ~Q(ending__in=["", Ending.ABANDONED])


def term(field: str, through: str = "") -> Coalesce:
    """One of the `TERM_FIELDS`, for a query. `through` leads to the match."""
    return Coalesce(f"{through}own_{field}", f"{through}series__{field}")


def has_standard_rules(through: str = "") -> Q:
    return Q(
        Exact(term("best_of", through), STANDARD.rounds),
        Exact(term("same_rank", through), False),
        Exact(term("jokers", through), False),
    )


class MatchQuerySet(models.QuerySet["Match"]):
    def played_by(self, user_id: int) -> "MatchQuerySet":
        return self.filter(series__in=Series.objects.played_by(user_id))

    def counted(self) -> "MatchQuerySet":
        """Those that were won or drawn, and not voided: what records and ratings are made of."""
        return self.filter(COUNTED)

    def voided(self) -> "MatchQuerySet":
        """Few, and found by an index of their own."""
        return self.filter(voided_at__isnull=False)

    def without_walkovers(self) -> "MatchQuerySet":
        """See `Match.is_walkover`."""
        return self.exclude(
            series__absence_forfeits=True, ending=Ending.FORFEITED, score_0=0, score_1=0
        )


class Match(models.Model):
    series = models.ForeignKey(Series, models.CASCADE, related_name="matches", db_index=False)
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField(db_index=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    ending = models.CharField(max_length=10, choices=ENDINGS, blank=True)
    winner = models.PositiveSmallIntegerField(choices=SEATS, null=True, blank=True)
    score_0 = models.PositiveSmallIntegerField(default=0)
    score_1 = models.PositiveSmallIntegerField(default=0)
    voided_at = models.DateTimeField(null=True, blank=True)
    # Null, and so the series's, until a rematch moves the series on to other terms.
    own_best_of = models.PositiveSmallIntegerField(null=True, blank=True)
    own_same_rank = models.BooleanField(null=True, blank=True)
    own_jokers = models.BooleanField(null=True, blank=True)
    own_all_six = models.BooleanField(null=True, blank=True)
    own_decider = models.BooleanField(null=True, blank=True)
    own_handicap = models.SmallIntegerField(null=True, blank=True)
    own_bot_level = models.CharField(max_length=10, null=True, blank=True)  # noqa: DJ001

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        constraints = [
            models.UniqueConstraint(name="match_once", fields=["series", "number"]),
            models.UniqueConstraint(
                name="match_one_at_a_time", fields=["series"], condition=Q(ended_at=None)
            ),
            models.CheckConstraint(
                name="match_ending_fits_winner",
                condition=Q(ended_at=None, ending="", winner=None)
                | Q(ended_at__isnull=False)
                & (
                    Q(ending__in=["played", "abandoned"], winner=None)
                    | Q(
                        ending__in=["played", "resigned", "claimed", "forfeited"],
                        winner__isnull=False,
                        winner__in=BOTH,
                    )
                ),
            ),
        ]
        indexes = [
            models.Index(name="match_void", fields=["series"], condition=Q(voided_at__isnull=False))
        ]

    def __str__(self) -> str:
        return f"{' v '.join(self.series.names_for_staff(self.bot_level))}, match {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def winner_name(self) -> str:
        return "" if self.winner is None else self.names[self.winner]

    @property
    def options(self) -> Options:
        return options_from(*map(self._term, OPTION_FIELDS))

    @property
    def bot_level(self) -> str:
        return str(self._term("bot_level"))

    @property
    def names(self) -> Pair[str]:
        return self.series.names_with(self.bot_level)

    @property
    def english_names(self) -> Pair[str]:
        with translation.override(None):
            return self.names

    @property
    def terms(self) -> list[SafeString]:
        return wording.terms_as_html(self.options, self.names)

    @property
    def score(self) -> Pair[int]:
        return self.score_0, self.score_1

    @property
    def is_walkover(self) -> bool:
        """An arranged match, forfeited with no round finished. It says nothing of their skill."""
        is_forfeit = self.series.absence_forfeits and self.ending == Ending.FORFEITED
        return is_forfeit and self.score == (0, 0)

    @property
    def settles(self) -> "Match | None":
        """The draw that came just before, if this is the one round that was played to settle it."""
        if self.number == 1 or self.options.rules.rounds != 1:
            return None
        drawn = self.series.matches.filter(ending=Ending.PLAYED, winner=None)
        return drawn.filter(number=self.number - 1).first()

    @property
    def cause(self) -> str:
        """What cut it short, if anything did, as HTML."""
        series = self.series
        if self.winner is None:
            return (
                wording.why_abandoned(series.close_reason)
                if self.ending == Ending.ABANDONED
                else ""
            )
        loser = other(self.winner)
        reason = series.close_reason if series.forfeited_by == loser else ""
        sentence = wording.cause(self.ending, reason, is_walkover=self.is_walkover)
        return with_names(sentence, winner=self.names[self.winner], loser=self.names[loser])

    def _term(self, field: str) -> Any:
        own = getattr(self, f"own_{field}")
        return getattr(self.series, field) if own is None else own


class Round(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveSmallIntegerField()
    ended_at = models.DateTimeField(db_index=True)
    winner = models.PositiveSmallIntegerField(choices=SEATS)
    won_by = models.CharField(
        max_length=5, choices=[(how.value, how.capitalize()) for how in WonBy]
    )
    duration_ms = models.PositiveIntegerField()
    flips = models.PositiveSmallIntegerField()
    left_0 = models.PositiveSmallIntegerField()
    left_1 = models.PositiveSmallIntegerField()
    races = models.PositiveSmallIntegerField(default=0)
    races_won_0 = models.PositiveSmallIntegerField(default=0)
    misordered = models.PositiveSmallIntegerField(
        default=0, db_default=0, help_text="Races that went to the later tap."
    )
    closest_ms = models.PositiveSmallIntegerField("closest race (ms)", null=True, blank=True)
    round_trip_0 = models.PositiveSmallIntegerField(null=True, blank=True)
    round_trip_1 = models.PositiveSmallIntegerField(null=True, blank=True)
    held_0 = models.PositiveIntegerField(default=0, db_default=0, help_text=HELD_HELP)
    held_1 = models.PositiveIntegerField(default=0, db_default=0, help_text=HELD_HELP)
    reaction_0 = models.PositiveIntegerField(null=True, blank=True, help_text=REACTION_HELP)
    reaction_1 = models.PositiveIntegerField(null=True, blank=True, help_text=REACTION_HELP)
    hinted_0 = models.BooleanField(default=False, db_default=False, help_text=HINTED_HELP)
    hinted_1 = models.BooleanField(default=False, db_default=False, help_text=HINTED_HELP)
    log = models.JSONField(help_text="The deck and every move: see games.rules.log.")
    timed_as_shown = models.BooleanField(
        null=True,
        editable=False,
        help_text="Empty while the reaction times are as 0.2.0 or earlier worked them out.",
    )

    class Meta:
        ordering = ["match_id", "number"]
        constraints = [
            models.UniqueConstraint(name="round_once", fields=["match", "number"]),
            models.CheckConstraint(
                name="round_number_in_range", condition=Q(number__range=(1, ROUNDS_IN_A_MATCH + 1))
            ),
            models.CheckConstraint(
                name="round_winner_is_out_or_claimed",
                condition=Q(winner=0, left_0=0)
                | Q(winner=1, left_1=0)
                | Q(winner__in=BOTH, won_by="claim"),
            ),
        ]
        indexes = [
            # Holds all that a profile reads, which spares it the rows and their logs.
            models.Index(
                name="round_figures",
                fields=[
                    *("match", "winner", "won_by", "duration_ms", "races", "races_won_0"),
                    *("hinted_0", "hinted_1"),
                ],
            ),
            *(
                models.Index(
                    name=f"round_implausible_{seat}",
                    fields=[f"reaction_{seat}"],
                    condition=Q(**{f"reaction_{seat}__lt": IMPLAUSIBLE_MS}),
                )
                for seat in BOTH
            ),
            models.Index(name="round_to_retime", fields=["id"], condition=Q(timed_as_shown=None)),
        ]

    def __str__(self) -> str:
        return f"Round {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("replay", args=[self.match_id, self.number])

    @property
    def races_won(self) -> Pair[int]:
        return self.races_won_0, self.races - self.races_won_0

    @property
    def hinted(self) -> Pair[bool]:
        return self.hinted_0, self.hinted_1

    @property
    def result(self) -> RoundResult:
        left = (self.left_0, self.left_1)
        return RoundResult(self.winner, WonBy(self.won_by), left, self.duration_ms, self.closest_ms)

    def read_log(self) -> RoundLog:
        return from_stored(self.log)

    def time_reactions(self, log: RoundLog | None = None) -> None:
        """Sets the fields, and saves nothing. A bad log must not cost the players their result."""
        self.timed_as_shown = True
        try:
            self.reaction_0, self.reaction_1 = typical_reactions(log or self.read_log())
        except (BrokenLogError, ValidationError) as error:
            logger.warning("%s of match %s does not replay: %s", self, self.match_id, error)
