"""A simulated player: sees only what the socket brings, and reacts after a random time.

Like the table page, it shows itself its own taps at once, and so plays runs without waiting.
"""

from dataclasses import dataclass

from games.live import protocol
from games.rules.round import moves
from games.table.moves import Refused
from games.table.state import Phase
from tests.sim.screen import Phone, Screen
from tests.sim.world import Spikes

UNSTOPPABLE_MS = 120
FOLLOW_UP = 0.6
IMPATIENT_MS = 10_000
"""After this, a request for a flip that the screen does not show is made again."""


@dataclass(frozen=True)
class Person:
    median_ms: int = 700
    round_trip_ms: int = 20
    jitter_ms: int = 0
    backdate_ms: int = 0
    spikes: Spikes | None = None
    released: bool = False
    """Answers pings without saying its time, as the first release's page did."""
    screen: Screen | None = None
    """None draws in no time."""
    overstated_ms: int = 0
    """A delay that it claims for its screen, and does not have."""
    pong_delay_ms: int = 0

    def slowness(self, move, *, in_run, after_flip):
        """How many times longer than usual this move takes. A subclass plants a weakness here."""
        return 1


@dataclass
class Intent:
    due: float
    move: tuple | None
    """A card, a pile and the top card aimed at. None asks for a flip."""


def cards_of(view):
    return view.phase, view.piles, view.hand, view.asked


class Player:
    def __init__(self, world, person):
        self.world, self.person = world, person
        self.send = None
        self.view = None
        self._tapped_at = 0
        self._flipped_at = None
        self._phone = person.screen and Phone(world, person.screen)
        self.reset()

    def reset(self):
        self._pending, self._asked_at_flip, self._intent = [], None, None

    def arrive(self, message):
        if self._phone:
            self._phone.handle(self.receive, message, is_drawn=self._shows_news)
        else:
            self.receive(message)

    def receive(self, message, charged_ms=0):
        """`charged_ms` is how long the page's clock had run before the player could see it."""
        if isinstance(message, protocol.Ping):
            if delay := self.person.pong_delay_ms:
                self.world.after(delay, self._pong, message.n)
            else:
                self._pong(message.n)
            if self.view and self.world.now - self._tapped_at > IMPATIENT_MS:
                self._asked_at_flip = self.view.flips if self.view.asked[self.view.seat] else None
                self._look()
        elif isinstance(message, Refused):
            self._settle(lambda card: card != message.card)
        else:
            assert self.view is None or message.version > self.view.version
            if self._shows_news(message):
                self._clock_offset = message.clock + charged_ms - self.world.now
            if not self.view or (message.phase, message.flips) != (
                self.view.phase,
                self.view.flips,
            ):
                self._flipped_at = self.world.now
            self.view = message
            if message.phase is not Phase.PLAYING:
                self.reset()
            if message.phase is Phase.OVER and not message.rematch[message.seat]:
                self.send(protocol.Rematch(self.choose_terms(message)))
            self._settle(lambda card: card in message.hand)

    def choose_terms(self, view):
        """For the rematch."""
        return

    def _shows_news(self, message):
        if isinstance(message, protocol.Ping | Refused):
            return False
        return not self.view or cards_of(message) != cards_of(self.view)

    def _pong(self, number):
        person = self.person
        if person.released or not self.view:
            return self.send(protocol.Pong(number))
        draw_ms, input_ms = self._phone.delays if self._phone else (0, 0)
        at = self._clock() - input_ms - person.overstated_ms - person.pong_delay_ms
        return self.send(protocol.Pong(number, at, draw_ms + input_ms + person.overstated_ms))

    def _clock(self):
        return round(self.world.now + self._clock_offset) if self.view else None

    def _settle(self, still_pending):
        self._pending = [move for move in self._pending if still_pending(move[0])]
        self._look()

    def _screen(self):
        hand, tops = list(self.view.hand), list(self.view.piles)
        for card, pile, on in self._pending:
            hand.remove(card)
            if tops[pile] == on:
                tops[pile] = card
        return hand, tops

    def _look(self, just_played=None):
        if self.view.phase is not Phase.PLAYING:
            return
        hand, tops = self._screen()
        options = [(card, pile, tops[pile]) for card, pile in moves(hand, tops, self.view.rules)]
        if intent := self._intent:
            still_wanted = intent.move in options if intent.move else not options
            if still_wanted or intent.due - self.world.now < UNSTOPPABLE_MS:
                return
        self._intent = None
        if options:
            follow_ups = [move for move in options if move[2] == just_played]
            move = self.world.rng.choice(follow_ups or options)
            after_flip = self._flipped_at == self.world.now
            slowness = self.person.slowness(move, in_run=bool(follow_ups), after_flip=after_flip)
            self._intend(move, slowness * (FOLLOW_UP if follow_ups else 1))
        elif not self._pending and self._asked_at_flip != self.view.flips:
            self._intend(None, 1)

    def _intend(self, move, share):
        rng = self.world.rng
        ex_gaussian = max(0.3, rng.gauss(0.7, 0.15) + rng.expovariate(1 / 0.4))
        self._intent = Intent(self.world.now + share * self.person.median_ms * ex_gaussian, move)
        self.world.at(self._intent.due, self._tap, self._intent)

    def _tap(self, intent):
        if intent is not self._intent:
            return
        self._intent, self._tapped_at = None, self.world.now
        at = self._clock() - self.person.backdate_ms
        if intent.move:
            self._pending.append(intent.move)
            self._asked_at_flip = None
            tap = protocol.Play(*intent.move, at)
        else:
            self._asked_at_flip = self.view.flips
            tap = protocol.Flip(self.view.flips, at)
        if self._phone:
            self._phone.touch(self.send, tap)
        else:
            self.send(tap)
        self._look(just_played=intent.move and intent.move[0])
