"""A finished round, unpacked from its log for the replay and for the match page's chart."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from msgspec.structs import asdict

from games.bidi import isolate_both, mark
from games.history.charts import Chart
from games.models import Round
from games.replays import captions
from games.rules.log import Beaten, Played, RoundLog, replay
from games.rules.pairs import BOTH, Pair, other
from games.rules.score import tally


def replay_data(round_: Round, seat: int, names: Pair[str] | None = None) -> dict[str, Any]:
    """What `pages/replay.js` plays: the table as dealt, after each log entry, and at the end.

    `names`, by seat, stand in for the players' own.
    """
    match = round_.match
    first, second = names or match.names
    names = mark(first), mark(second)
    rounds = dict(match.rounds.values_list("number", "winner"))
    matches = dict(match.series.matches.counted().values_list("number", "winner"))
    is_last = round_.number == max(rounds)
    endings = [captions.round_ending(round_, names)]
    if is_last and match.ending:
        endings.append(captions.match_ending(match, names))
    return {
        "duration": round_.duration_ms,
        "ending": " ".join(endings),
        "afterwards": {
            "score": _wins(rounds, up_to=round_.number),
            "series": _wins(matches, up_to=match.number if is_last else match.number - 1),
        },
        "table": {
            "phase": "playing",
            "seat": seat,
            "match": match.number,
            "round": round_.number,
            "rules": asdict(match.options.rules),
            "score": _wins(rounds, up_to=round_.number - 1),
            "series": _wins(matches, up_to=match.number - 1),
        },
        "frames": frames(round_.read_log(), round_.duration_ms, (first, second)),
    }


def frames(log: RoundLog, duration_ms: int, names: Pair[str]) -> list[dict[str, Any]]:
    marked = mark(names[0]), mark(names[1])
    return [
        {
            "at": min(entry.at, duration_ms) if entry else 0,
            "caption": captions.step(entry, cards, marked),
            "margin": entry.margin if isinstance(entry, Beaten) else None,
            "hands": cards.hands,
            "piles": cards.tops,
            "depths": [len(pile) for pile in cards.piles],
            "sides": [len(side) for side in cards.sides],
            "left": cards.left,
            "asked": cards.asked,
            "flips": cards.flips,
        }
        for entry, cards in replay(log)
    ]


def cards_left_chart(round_: Round, seat: int) -> Chart:
    """Both players' cards left, against seconds."""
    moments = [
        (min(entry.at, round_.duration_ms) if entry else 0, cards.left)
        for entry, cards in replay(round_.read_log())
        if entry is None or isinstance(entry, Played)
    ]
    moments.append((round_.duration_ms, moments[-1][1]))
    names = isolate_both(round_.match.names)
    labels = names if names[0] != names[1] else [_("Seat %(number)s") % {"number": n} for n in BOTH]
    return Chart(
        title=_("Cards left during round %(number)s") % {"number": round_.number},
        kind="steps",
        series={
            labels[index]: [(ms / 1000, left[index]) for ms, left in moments]
            for index in (seat, other(seat))
        },
        x_title=_("Seconds"),
    )


def _wins(winners: Mapping[int, int | None], up_to: int) -> Pair[int]:
    return tally(winner for number, winner in winners.items() if number <= up_to)
