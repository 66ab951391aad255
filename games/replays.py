"""A finished round, unpacked from its log for the replay and for the match page's chart."""

from collections.abc import Mapping
from typing import Any

from games.bidi import isolate_both, mark
from games.charts import Chart
from games.models import Match, Round
from games.rules.log import Asked, Beaten, Entry, Played, replay
from games.rules.pairs import Pair, other
from games.rules.round import Round as Cards
from games.rules.score import tally
from games.table.results import Ending, WonBy

RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
ROUND_ENDINGS: dict[str, str] = {
    WonBy.CARDS: "{winner} wins the round.",
    WonBy.CLAIM: "{loser} took too long. {winner} wins the round by a claim.",
}
MATCH_ENDINGS: dict[str, str] = {
    Ending.PLAYED: "{winner} wins the match!",
    Ending.RESIGNED: "Then {loser} resigned, so {winner} won the match.",
    Ending.CLAIMED: "Then {loser} stayed away, so {winner} claimed the match.",
    Ending.FORFEITED: "Then {loser} forfeited, so {winner} won the match.",
}


def replay_data(round_: Round, seat: int, names: Pair[str] | None = None) -> dict[str, Any]:
    """What `pages/replay.js` plays: the table as dealt, after each log entry, and at the end.

    `names`, by seat, stand in for the players' own.
    """
    match = round_.match
    first, second = names or match.series.names
    names = mark(first), mark(second)
    rounds = dict(match.rounds.values_list("number", "winner"))
    matches = dict(match.series.matches.counted().values_list("number", "winner"))
    is_last = round_.number == max(rounds)
    endings = [_told(ROUND_ENDINGS[round_.won_by], round_.winner, names)]
    if is_last and match.ending:
        endings.append(_match_ending(match, names))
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
            "score": _wins(rounds, up_to=round_.number - 1),
            "series": _wins(matches, up_to=match.number - 1),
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


def _wins(winners: Mapping[int, int | None], up_to: int) -> Pair[int]:
    return tally(winner for number, winner in winners.items() if number <= up_to)


def _match_ending(match: Match, names: Pair[str]) -> str:
    if match.voided_at:
        return "An admin struck this match out."
    if match.ending == Ending.ABANDONED:
        return "The match was never finished."
    if match.winner is None:
        return "The match is a draw."
    return _told(MATCH_ENDINGS[match.ending], match.winner, names)


def _told(sentence: str, winner: int, names: Pair[str]) -> str:
    return sentence.format(winner=names[winner], loser=names[other(winner)])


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
