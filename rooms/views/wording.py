"""A tournament's terms in words."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games import wording
from games.rules.ruleset import STANDARD
from rooms.models import Format, Tournament


def terms(tournament: Tournament) -> list[str]:
    described = [str(Format(tournament.format).label)]
    if tournament.format == Format.ARENA:
        sentence = ngettext("%(count)s minute", "%(count)s minutes", tournament.minutes)
        described.append(sentence % {"count": tournament.minutes})
    if tournament.best_of == STANDARD.rounds:
        described.append(wording.length(STANDARD.rounds))
    described += wording.rules(tournament.options)
    if tournament.even_up:
        described.append(_("Even it up"))
    if tournament.handicap:
        described.append(_hosts_head_start(tournament.handicap))
    return described


def round_name(matches: int, has_byes: bool) -> str:
    """Of a knockout's round that has room for this many."""
    # Translators: The rounds of a knockout.
    named = {1: _("Final"), 2: _("Semi-finals"), 4: _("Quarter-finals")}
    if has_byes and matches not in named:
        # Translators: Of a knockout.
        return _("First round")
    # Translators: A round of a knockout, with this many players in it.
    return named.get(matches) or _("Last %(players)s") % {"players": 2 * matches}


def _hosts_head_start(handicap: int) -> str:
    count = abs(handicap)
    if handicap < 0:
        sentence = ngettext(
            "Head start for the host: %(count)s card",
            "Head start for the host: %(count)s cards",
            count,
        )
    else:
        sentence = ngettext(
            "Head start against the host: %(count)s card",
            "Head start against the host: %(count)s cards",
            count,
        )
    return sentence % {"count": count}
