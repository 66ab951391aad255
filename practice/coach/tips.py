"""The moments of a match that are worth a second look: at most one of each kind."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from games.rules.cards import Card
from games.rules.reactions import timings
from games.rules.round import Cards
from games.rules.ruleset import Ruleset
from games.rules.screens import TAPS, Event, Move, Screen, SeenRound

NOTICE_MS = 500
"""A card that appeared less than this before a tap came too late to change it."""
MIN_HESITATION_MS = 2_000
MIN_HESITATION_RATIO = 2.5
"""To the player's own median, so that a beginner's usual pace is not called a hesitation."""
MIN_RUN = 3
MIN_CARDS_MISSED = 2


class Kind(StrEnum):
    NEEDLESS_FLIP = "needless_flip"
    HESITATION = "hesitation"
    MISSED_RUN = "missed_run"


class Tip(NamedTuple):
    kind: Kind
    round: int
    at: int
    """A time at which the replay shows the position, with the tap still to come."""
    cards: Cards
    """What could have been played, in order."""
    on: Card
    size: int
    """How long the move was on show, in ms. For a run, how many more cards it would have played."""


def tips(rounds: Mapping[int, SeenRound]) -> list[Tip]:
    """`rounds` are by the round's number. The tips are in the order in which they happened."""
    found: list[Tip] = []
    times: list[int] = []
    for number, (shown, window) in rounds.items():
        times += (timing.ms for timing in timings(shown))
        found += _needless_flips(number, shown, window)
        found += _missed_runs(number, shown)
        found += _waits(number, shown, window)
    long_wait = max(MIN_HESITATION_MS, MIN_HESITATION_RATIO * median(times or [0]))
    chosen: dict[Kind, Tip] = {}
    for kind in Kind:
        told = {(tip.round, tip.cards[0], tip.on) for tip in chosen.values()}
        fresh = [
            tip
            for tip in found
            if tip.kind is kind
            and (tip.round, tip.cards[0], tip.on) not in told
            and (kind is not Kind.HESITATION or tip.size >= long_wait)
        ]
        if fresh:
            chosen[kind] = max(fresh, key=lambda tip: tip.size)
    return sorted(chosen.values(), key=lambda tip: (tip.round, tip.at))


def _needless_flips(number: int, shown: Sequence[Screen], delay: int) -> Iterator[Tip]:
    """The tap was made at some time in the window, so the move must be there for all of it."""
    for index, ask in enumerate(shown):
        if ask.event is not Event.ASK:
            continue
        moves = ask.moves
        for later in shown[index + 1 :]:
            if later.at > ask.at + delay or later.event is Event.FLIP:
                break
            moves = [move for move in moves if move in later.moves]
        for move in moves:
            if (ms := ask.at - ask.appeared(move)) >= NOTICE_MS:
                yield Tip(Kind.NEEDLESS_FLIP, number, ask.at - 1, (move.card,), move.on, ms)


def _waits(number: int, shown: Sequence[Screen], delay: int) -> Iterator[Tip]:
    """Each stretch with a move on show and no tap, until a tap or until the move was gone."""
    last_tap = 0
    for before, screen in pairwise(shown):
        for move in before.moves:
            if screen.event in TAPS or screen.tops[move.pile] != move.on or screen is shown[-1]:
                start = max(before.appeared(move), last_tap)
                # The replay shows the player's own last card only once it has landed.
                at = min(start + delay, screen.at - 1)
                yield Tip(Kind.HESITATION, number, at, (move.card,), move.on, screen.at - start)
        if screen.event in TAPS:
            last_tap = screen.at


def _missed_runs(number: int, shown: Sequence[Screen]) -> Iterator[Tip]:
    plays = [(before, screen, screen.played) for before, screen in pairwise(shown) if screen.played]
    for index, (before, screen, played) in enumerate(plays):
        run, on = _best_other_run(before, played, seen_by=screen.at - NOTICE_MS)
        if len(run) < MIN_RUN:
            continue
        held = frozenset(card for card in screen.hand if card)
        missed = len(run) - 1 - _most_playable(held, screen.tops, screen.rules)
        # New cards may have let the player get rid of the same ones straight afterwards.
        next_cards = {move.card for _, _, move in plays[index : index + len(run) + 1]}
        if missed >= MIN_CARDS_MISSED and not next_cards.issuperset(run):
            yield Tip(Kind.MISSED_RUN, number, screen.at - 1, run, on, missed)


def _best_other_run(screen: Screen, played: Move, seen_by: int) -> tuple[Cards, Card]:
    """The longest run on one pile that starts with another rank, and the card that it goes on."""
    seen = [card for card in screen.hand if card and screen.since[card] <= seen_by]
    runs = (
        (_longest_run(move.card, seen, screen.rules), move.on)
        for move in screen.moves
        if move.card[0] != played.card[0] and screen.appeared(move) <= seen_by
    )
    return max(runs, key=lambda run: len(run[0]), default=((), ""))


def _longest_run(first: Card, hand: Sequence[Card], rules: Ruleset) -> Cards:
    rest = [card for card in hand if card != first]
    runs = (_longest_run(card, rest, rules) for card in rest if rules.fits(card, first))
    return first, *max(runs, key=len, default=())


def _most_playable(hand: frozenset[Card], tops: tuple[Card, Card], rules: Ruleset) -> int:
    """On both piles, with no new card drawn."""
    return max(
        (
            1 + _most_playable(hand - {card}, (card, tops[1 - pile]), rules)
            for pile, top in enumerate(tops)
            for card in hand
            if rules.fits(card, top)
        ),
        default=0,
    )
