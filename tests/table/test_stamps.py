"""How far back a tap is believed, and when a link has been heard from. Its round trip is 20 ms."""

import pytest

from games.table.credit import Credit
from games.table.lockout import Lockout
from games.table.stamps import Stamp, Stamper
from realtime.stalls import Stalls


class Line:
    def __init__(self, *, screen=0, pong_delay=0):
        self.screen, self.pong_delay = screen, pong_delay
        self.now, self.pings = 0, []
        self.stalls = Stalls(lambda: self.now)
        self.credit = Credit()
        self.stamper = Stamper(self.credit, self.pings.append, self.stalls.extend)
        self.usual_pings(20)
        self.now = 10_000

    def usual_pings(self, count):
        for _ in range(count):
            self.stamper.ping(self.now)
            self.wait(20 + self.pong_delay)
            self.pong(behind=20 + self.pong_delay + self.screen)

    def wait(self, ms):
        self.now += ms

    def pong(self, behind=20):
        self.stamper.pong(self.pings[-1], self.now - behind, self.now, self.screen)

    def tap(self, ago, *, contested=True):
        """How long before its arrival a tap is stamped."""
        return self.now - self.stamper.stamp(self.now - ago, self.now, contested=contested).at

    def held_tap(self, ms):
        self.stamper.ping(self.now)
        self.wait(20 + ms)
        believed = self.tap(20 + ms)
        self.pong(behind=20 + ms)
        return believed

    def time_to_clear(self, stamp):
        return self.stamper.time_to_clear(stamp, self.now)


@pytest.fixture
def line():
    return Line()


@pytest.mark.parametrize(("held", "believed"), [(0, 20), (200, 220), (300, 320), (400, 25)])
def test_a_hold_that_caught_a_ping_is_made_up_for_up_to_300_ms(line, held, believed):
    assert line.held_tap(held) == believed


def test_a_tap_with_no_time_is_stamped_one_round_trip_back(line):
    assert line.stamper.stamp(None, line.now, contested=True).at == line.now - 20


def test_a_hold_too_long_to_make_up_for_is_reported_with_what_it_cost(line):
    line.stamper.ping(line.now)
    line.wait(520)

    assert line.stamper.stamp(10_000, line.now, contested=True) == Stamp(10_495, 495, 495)


def test_the_budget_covers_a_hold_of_200_ms_every_3_s_but_not_one_every_second(line):
    def believed(gap):
        line.usual_pings(2)
        line.wait(gap - 260)
        return line.held_tap(200) == 220

    assert all(believed(3_000) for _ in range(50))
    assert [believed(1_000) for _ in range(20)] == [True] * 3 + [False] * 17


def test_backdating_with_no_sign_of_a_hold_soon_gains_nothing(line):
    gains = []
    for _ in range(20):
        line.wait(1_000)
        gains.append(line.tap(125) - 25)

    assert gains == [100] * 2 + [0] * 18


def test_no_tap_is_stamped_before_what_a_pong_has_vouched_for(line):
    line.stamper.ping(line.now)
    line.wait(20)
    line.pong()
    line.wait(100)

    assert line.tap(300) == 120


def test_a_tap_that_nobody_could_contest_draws_no_credit(line):
    assert line.tap(125, contested=False) == 25


def test_a_stall_of_ours_is_made_up_for_in_full_and_costs_nothing(line):
    line.stalls.heartbeat(20)
    line.wait(800)

    assert line.stamper.stamp(10_010, line.now, contested=True) == Stamp(10_010, 0, 0)


def test_a_stall_is_made_up_for_however_long_we_then_take_to_read_the_tap():
    for read_after in range(60):
        line = Line()
        line.stalls.heartbeat(20)
        line.wait(800)
        line.stalls.heartbeat(20)
        line.wait(read_after)

        # A link with next to no allowance has nothing else to cover the delay.
        assert line.stalls.extend(1) > 800 + read_after, read_after


def test_a_state_that_we_sent_late_counts_until_the_next_one_is_on_screen(line):
    line.stamper.state_sent(9_400, line.now, cards_changed=True)
    line.stamper.state_sent(10_000, line.now, cards_changed=False)
    line.wait(500)
    assert line.tap(620, contested=False) == 620

    line.stamper.state_sent(line.now, line.now, cards_changed=True)
    line.wait(500)
    assert line.tap(620, contested=False) == 25


def test_a_rival_is_asked_once_and_is_clear_when_it_answers(line):
    line.wait(20)
    asked = len(line.pings)
    assert line.time_to_clear(10_000) > 0
    line.wait(19)
    assert line.time_to_clear(10_000) > 0
    line.pong()

    assert (line.time_to_clear(10_000), len(line.pings), line.stamper.take_wait()) == (
        0,
        asked + 1,
        0,
    )


def test_a_rival_does_not_pay_for_a_ping_that_the_server_sent_late(line):
    assert line.time_to_clear(10_000) > 0
    line.wait(60)
    assert line.time_to_clear(10_000) > 0
    line.wait(20)
    line.pong()

    assert (line.time_to_clear(10_000), line.stamper.take_wait()) == (0, 0)


def test_a_rival_who_saw_the_card_late_is_waited_for_and_pays_for_it(line):
    line.wait(20)
    waited = 0
    while wait := line.time_to_clear(10_000):
        line.wait(min(wait, 20))
        line.pong(behind=220)
        waited = line.now - 10_000

    assert 220 <= waited <= 260
    assert 150 <= line.stamper.take_wait() <= 220


def test_a_rival_who_never_answers_slows_only_the_first_few_taps(line):
    waits = []
    for _ in range(10):
        line.wait(500)
        stamp = line.now
        while wait := line.time_to_clear(stamp):
            line.wait(max(wait, 1))
        waits.append(line.now - stamp)

    assert waits[0] == 325
    assert max(waits[4:]) < 100


def test_a_slow_screen_is_believed_and_waited_for_with_one_ping_and_no_credit():
    line = Line(screen=100)
    assert line.tap(120) == 120

    stamp, asked = line.now, len(line.pings)
    line.wait(line.time_to_clear(stamp))
    while len(line.pings) == asked:
        line.wait(min(line.time_to_clear(stamp), 1))
    line.wait(19)
    line.pong(behind=120)

    assert (line.time_to_clear(stamp), len(line.pings), line.now) == (0, asked + 1, stamp + 125)
    assert (line.credit.take_granted(), line.stamper.take_wait()) == (0, 0)


@pytest.mark.parametrize("ms", [50, 200, 1_000])
def test_overstating_a_screen_gains_no_more_than_delaying_pongs_and_shows_as_much(ms):
    lines = Line(screen=ms), Line(pong_delay=ms)
    for line in lines:
        line.now = 100_000

    overstated, delayed = (line.tap(2_000) for line in lines)

    assert overstated == 25 + min(ms, 200) <= delayed
    assert lines[0].stamper.link.measure.round_trip == overstated - 5


def test_the_odd_misfit_costs_nothing_and_a_stream_of_them_keeps_the_hand_locked():
    lock = Lockout()
    for now in (0, 10, 20, 6_000, 12_000):
        lock.note_wrong_card(now)
        assert not lock.is_locked(now)

    for now in range(12_125, 20_000, 125):
        lock.note_wrong_card(now)

    assert (lock.is_locked(20_300), lock.is_locked(20_400)) == (True, False)


def test_only_credit_that_was_granted_is_counted_and_only_once(line):
    line.held_tap(500)
    assert line.credit.take_granted() == 0

    line.wait(5000)
    line.stamper.ping(line.now)
    line.wait(220)
    assert [line.tap(220), line.tap(200)] == [220, 200]

    assert [line.credit.take_granted(), line.credit.take_granted()] == [195, 0]
