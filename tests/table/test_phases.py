"""The diagram of phases in the manual is the machine's."""

import re
from random import Random

from msgspec.structs import replace

from games.rules.round import moves
from games.table import commands as c
from games.table.state import Phase
from tests.support.machine import ROOT
from tests.support.positions import HandDriven

SEAT_COMMANDS = (c.Ready, c.Hold, c.CarryOn, c.Rematch, c.Claim)


class Recorded(HandDriven):
    def __init__(self, changes, **options):
        super().__init__(**options)
        self.changes = changes

    def do(self, command):
        before, refused = self.table.phase, super().do(command)
        if before is not self.table.phase:
            self.changes.add((before.value, self.table.phase.value))
        return refused

    def do_something(self, rng):
        seat, roll = rng.randrange(2), rng.random()
        if roll < 0.02:
            self.do(rng.choice([c.Resign(seat)] * 3 + [c.Close()]))
        elif roll < 0.1:
            self.leave(seat)
        elif roll < 0.35:
            self.join(seat)
        elif roll < 0.6:
            self.do(rng.choice(SEAT_COMMANDS)(seat))
        elif roll < 0.8 or self.table.phase is not Phase.PLAYING:
            self.wait(rng.choice([1_000, 3_000, 40_000]))
        else:
            self.play_out(seat)

    def play_out(self, seat):
        for _ in range(80):
            if self.table.phase is Phase.PLAYING:
                options = moves(self.cards.hands[seat], self.cards.tops)
                self.play(seat, *options[0]) if options else (self.ask(0), self.ask(1))


def test_the_diagram_has_every_change_of_phase_and_no_other():
    page = (ROOT / "docs/developing/architecture.md").read_text()
    drawn = set(re.findall(r"^ *([a-z]+) --> ([a-z]+)", page.partition("stateDiagram")[2], re.M))
    drawn |= {(phase.value, "closed") for phase in Phase if phase is not Phase.CLOSED}
    changes = set()

    for seed in range(150):
        game, rng = Recorded(changes, seed=seed), Random(seed)
        game.table = replace(game.table, absence_forfeits=seed % 5 == 0)
        for _ in range(150):
            game.do_something(rng)

    assert changes == drawn
