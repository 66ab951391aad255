"""Rounds played by the real rules between two simulated pairs of hands."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any, NamedTuple

from msgspec.structs import replace

from games.models import Match
from games.results.records import round_row
from games.rules import round as rules
from games.rules.cards import DECK, Card
from games.rules.log import LOG_FORMAT, Asked, Beaten, Entry, Played, RoundLog
from games.rules.pairs import BOTH, Pair
from games.table import bot
from games.table.results import RoundEnded, RoundResult, WonBy

WINDOW_MS = 30
POOL = 30
"""How many rounds are played for each pairing of paces, before those are used again."""
NOT_OF_THE_CARDS = {"id", "match_id", "number", "ended_at", "round_trip_0", "round_trip_1"}


class Tap(NamedTuple):
    """What a seat means to do. With no card, it asks for a flip."""

    stamp: int
    seat: int
    card: Card = ""
    pile: int = 0
    on: Card = ""


class Play:
    """One round. A pace is the usual time that a seat takes to see a move and make it, in ms."""

    def __init__(self, paces: Pair[int], shares: Pair[int], rng: Random) -> None:
        self._paces, self._rng = paces, rng
        self._log = RoundLog(LOG_FORMAT, tuple(rng.sample(DECK, len(DECK))), shares)
        self._cards = rules.deal(self._log.deck, shares)
        self._entries: list[Entry] = []
        self._taps: dict[int, Tap] = {}
        self._last_on_pile: dict[int, Tap] = {}
        self._now = 0

    def to_the_end(self) -> RoundEnded:
        while (winner := self._cards.winner) is None:
            for seat in BOTH:
                self._think(seat)
            tap = self._taps.pop(min(self._taps.values()).seat)
            self._now = tap.stamp + WINDOW_MS
            (self._play if tap.card else self._ask)(tap)
        log = replace(self._log, entries=tuple(self._entries))
        closest = min((race.margin for race in log.races), default=None)
        result = RoundResult(winner, WonBy.CARDS, self._cards.left, self._now, closest)
        return RoundEnded(0, 0, 1, 1, result, self._cards.flips, (None, None), log)

    def _think(self, seat: int) -> None:
        cards, tap = self._cards, self._taps.get(seat)
        if tap and tap.card:
            committed = tap.stamp - self._now <= bot.COMMITTED_MS
            if committed or cards.tops[tap.pile] == tap.on:
                return
        if options := rules.moves(cards.hands[seat], cards.tops):
            card, pile = self._rng.choice(options)
            self._taps[seat] = Tap(
                self._now + self._delay(seat), seat, card, pile, cards.tops[pile]
            )
        elif cards.asked[seat]:
            self._taps.pop(seat, None)
        elif not tap or tap.card:
            search = bot.SEARCH_MS + round(bot.SEARCH * self._delay(seat))
            self._taps[seat] = Tap(self._now + search, seat)

    def _delay(self, seat: int) -> int:
        core, tail = self._rng.gauss(bot.CORE, bot.SPREAD), self._rng.expovariate(1 / bot.TAIL)
        return round(self._paces[seat] * max(bot.CORE / 2, core + tail))

    def _play(self, tap: Tap) -> None:
        played = rules.play(self._cards, tap.seat, tap.card, tap.pile, tap.on)
        if not isinstance(played, rules.Refusal):
            self._cards, self._last_on_pile[tap.pile] = played, tap
            self._entries.append(Played(self._now, tap.seat, tap.card, tap.pile, tap.stamp))
        elif (won := self._last_on_pile.get(tap.pile)) and won.on == tap.on:
            margin = tap.stamp - won.stamp
            self._entries.append(Beaten(self._now, tap.seat, tap.card, tap.pile, margin))

    def _ask(self, tap: Tap) -> None:
        shuffles: list[rules.Cards] = []

        def shuffle(cards: Sequence[Card]) -> rules.Cards:
            shuffles.append(tuple(self._rng.sample(cards, len(cards))))
            return shuffles[-1]

        self._cards = rules.ask(self._cards, tap.seat, shuffle)
        self._entries.append(Asked(self._now, tap.seat, tuple(shuffles)))
        self._last_on_pile.clear()


class Pool:
    """Playing a round costs far more than saving it, so a large site repeats them."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._played: dict[tuple[Pair[int], Pair[int]], list[dict[str, Any]]] = defaultdict(list)

    def draw(self, paces: Pair[int], shares: Pair[int]) -> dict[str, Any]:
        """The columns of a `Round` that follow from its cards."""
        played = self._played[paces, shares]
        if len(played) == POOL:
            return self._rng.choice(played)
        row = round_row(Match(), Play(paces, shares, self._rng).to_the_end())
        names = {field.attname for field in row._meta.fields} - NOT_OF_THE_CARDS
        played.append({name: getattr(row, name) for name in names})
        return played[-1]
