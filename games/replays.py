"""A finished round, unpacked from its log for the replay and for the match page's chart."""

from typing import Any

from games.bidi import isolate_both, mark
from games.charts import Chart
from games.models import Match, Round
from games.rules.log import Asked, Beaten, Entry, Played, replay
from games.rules.pairs import other
from games.rules.round import Round as Cards
from games.rules.score import tally

RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def replay_data(round_: Round, seat: int) -> dict[str, Any]:
    """What `pages/replay.js` plays: the table as dealt, and after each entry in the log."""
    match = round_.match
    first, second = match.series.names
    names = mark(first), mark(second)
    earlier_rounds = match.rounds.filter(number__lt=round_.number)
    earlier_matches = Match.objects.counted().filter(series=match.series, number__lt=match.number)
    return {
        "duration": round_.duration_ms,
        "ending": f"{names[round_.winner]} wins the round",
        "table": {
            "phase": "playing",
            "seat": seat,
            "match": match.number,
            "round": round_.number,
            "score": tally(earlier_rounds.values_list("winner", flat=True)),
            "series": tally(earlier_matches.values_list("winner", flat=True)),
        },
        "frames": [
            {
                "at": min(entry.at, round_.duration_ms) if entry else 0,
                "caption": _caption(entry, cards, names),
                "margin": entry.margin if isinstance(entry, Beaten) else None,
                "hands": cards.hands,
                "piles": cards.tops,
                "depths": [len(pile) for pile in cards.piles],
                "sides": [len(side) for side in cards.sides],
                "left": cards.left,
                "asked": cards.asked,
                "flips": cards.flips,
            }
            for entry, cards in replay(round_.read_log())
        ],
    }


def cards_left_chart(round_: Round, seat: int) -> Chart:
    """Both players' cards left, against seconds."""
    moments = [
        (min(entry.at, round_.duration_ms) if entry else 0, cards.left)
        for entry, cards in replay(round_.read_log())
        if entry is None or isinstance(entry, Played)
    ]
    moments.append((round_.duration_ms, moments[-1][1]))
    names = isolate_both(round_.match.series.names)
    labels = names if names[0] != names[1] else ("Seat 0", "Seat 1")
    return Chart(
        title=f"Cards left during round {round_.number}",
        kind="steps",
        series={
            labels[index]: [(ms / 1000, left[index]) for ms, left in moments]
            for index in (seat, other(seat))
        },
        x_title="Seconds",
    )


def _caption(entry: Entry | None, cards: Cards, names: tuple[str, str]) -> str:
    match entry:
        case Played(seat=seat, card=card):
            rank, suit = RANK_NAMES.get(card[0], card[0]), SUIT_NAMES[card[1]]
            return f"{names[seat]} plays the {rank} of {suit}"
        case Asked(seat=seat):
            return f"{names[seat]} asks for a flip" if cards.asked[seat] else "Flip!"
        case Beaten(seat=seat, margin=margin) if margin < 0:
            return f"{names[seat]} was first by {-margin} ms, but the tap arrived too late"
        case Beaten(seat=seat, margin=margin):
            return f"{names[seat]} is beaten by {margin} ms"
    return "The deal"
