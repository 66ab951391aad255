from typing import Any

from django.db import models
from django.db.models import Q

from games.rules.ruleset import LENGTHS, STANDARD
from games.rules.score import MAX_HANDICAP, Options
from games.table.terms import Terms

OPTION_FIELDS = ("best_of", "same_rank", "jokers", "all_six", "decider", "handicap")


class TableOptions(models.Model):
    """The terms on which two players sit down."""

    best_of = models.PositiveSmallIntegerField(
        "rounds in a match", default=STANDARD.rounds, db_default=STANDARD.rounds
    )
    same_rank = models.BooleanField("doubles", default=False, db_default=False)
    jokers = models.BooleanField(default=False, db_default=False)
    all_six = models.BooleanField("play all six rounds", default=False)
    decider = models.BooleanField("a seventh round decides 3-3", default=False)
    handicap = models.SmallIntegerField(
        default=0, help_text="Cards moved from seat 1 to seat 0; the other way when negative."
    )

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                name="%(class)s_handicap_in_range",
                condition=Q(handicap__range=(-MAX_HANDICAP, MAX_HANDICAP)),
            ),
            models.CheckConstraint(name="%(class)s_known_length", condition=Q(best_of__in=LENGTHS)),
        ]

    @property
    def options(self) -> Options:
        return options_from(*(getattr(self, field) for field in OPTION_FIELDS))


def options_from(*values: Any) -> Options:
    """Of the `OPTION_FIELDS`, in their order."""
    return Terms(*values).options


def as_fields(options: Options) -> dict[str, Any]:
    rules = options.rules
    return {
        "best_of": rules.rounds,
        "same_rank": rules.same_rank,
        "jokers": rules.jokers,
        "all_six": options.all_six,
        "decider": options.decider,
        "handicap": options.handicap,
    }
