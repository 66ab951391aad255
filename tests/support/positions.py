"""Positions written as text, and a table that is driven by hand on a fake clock."""

from random import Random

from msgspec.structs import replace

from games.rules.round import Round, moves
from games.rules.ruleset import Ruleset
from games.rules.score import Options
from games.table import commands as c
from games.table.machine import next_deadline, step
from games.table.state import Phase, Solo, Table, seat_for
from games.table.view import view
from tests.support.idle_player import IdlePlayer


def cards(text):
    return tuple(text.split())


def position(mine, piles, theirs, *, sides="2D 3D | 2H 3H", asked=(False, False), **rules):
    """A seat is "hand | draw pile". `piles` and `sides` are "left | right", tops last."""

    def halves(text):
        left, _, right = text.partition("|")
        return cards(left), cards(right)

    (my_hand, my_draw), (their_hand, their_draw) = halves(mine), halves(theirs)
    hands = tuple(hand + (None,) * (5 - len(hand)) for hand in (my_hand, their_hand))
    return Round(
        hands, (my_draw, their_draw), halves(piles), halves(sides), asked, 0, Ruleset(**rules)
    )


def all_cards(round_):
    groups = (*round_.hands, *round_.draws, *round_.piles, *round_.sides)
    return sorted(card for group in groups for card in group if card)


def shuffler(rng):
    return lambda cards: tuple(rng.sample(cards, len(cards)))


class HandDriven:
    def __init__(self, *, bot=None, seed=0, opened_at=0, **options):
        self.rng = Random(seed)
        self.now = 0
        seats = (seat_for(None), seat_for(bot))
        self.table = Table(opened_at, seats, Options(**options))

    @classmethod
    def playing(cls, round_=None, **options):
        game = cls(**options)
        for seat in (0,) if options.get("bot") else (0, 1):
            game.join(seat)
            game.do(c.Ready(seat))
        game.wait_for(Phase.PLAYING)
        if round_:
            game.set_cards(round_)
        return game

    @classmethod
    def alone(cls, secret, seed=0, opened_at=0):
        game = cls(seed=seed, opened_at=opened_at, rules=Ruleset(rounds=1))
        table = game.table.with_seat(1, empty=True, ready=True)
        game.table = replace(table, solo=Solo(secret), one_match=True)
        game.join(0)
        game.do(c.Ready(0))
        game.wait_for(Phase.PLAYING)
        return game

    def clear(self, step_ms=500):
        """A time trial, with each tap landing a window after it was made."""
        while self.table.phase is Phase.PLAYING:
            self.now += step_ms
            if options := self.moves(0):
                self.play(0, *options[0], stamp=self.now - self.table.window)
            else:
                self.ask(0)
        return self

    @property
    def cards(self):
        return self.table.deal.cards

    def view(self, seat=0):
        return view(self.table, seat)

    def moves(self, seat):
        return moves(self.cards.hands[seat], self.cards.tops, self.cards.rules)

    def set_cards(self, round_):
        self.table = replace(self.table, deal=replace(self.table.deal, cards=round_))

    def do(self, command):
        self.table, refused = step(self.table, command, self.now, self.rng)
        return refused

    def join(self, seat):
        self.do(c.Join(seat, f"socket-{seat}", "lease"))

    def leave(self, seat):
        self.do(c.Leave(seat, f"socket-{seat}"))

    def play(self, seat, card, pile, on=None, stamp=None):
        on = on or self.cards.tops[pile]
        return self.do(c.Play(seat, card, pile, on, self.now if stamp is None else stamp))

    def ask(self, seat):
        self.do(c.Flip(seat, self.cards.flips))

    def wait(self, ms):
        end = self.now + ms
        while (deadline := next_deadline(self.table)) is not None and deadline <= end:
            self.now = max(self.now, deadline)
            self.do(c.Tick())
        self.now = end

    def wait_for(self, phase):
        while self.table.phase is not phase:
            self.wait(next_deadline(self.table) - self.now)

    def win_rounds(self, *winners):
        """Each winner plays the round out by the rules, against an `IdlePlayer`."""
        for winner in winners:
            self.wait_for(Phase.PLAYING)
            idle, loser = IdlePlayer(), 1 - winner
            while self.table.phase is Phase.PLAYING:
                self.now += 500
                left = self.cards.left
                helps = idle.should_play(self.cards.tops, left[loser], left[winner])
                if options := self.moves(winner):
                    self.play(winner, *options[0])
                elif helps and (options := self.moves(loser)):
                    self.play(loser, *options[0])
                else:
                    self.ask(0)
                    self.ask(1)
        return self
