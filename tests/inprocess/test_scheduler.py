import asyncio
from functools import partial

import pytest

from realtime.process import scheduler


class Timer:
    def __init__(self, at, wake):
        self.at, self.wake, self.cancelled = at, wake, False

    def cancel(self):
        self.cancelled = True


class Driven:
    """A scheduler on a clock that the test moves."""

    def __init__(self):
        self.now, self.timers, self.calls = 0, [], []
        self.scheduler = scheduler.Scheduler()

    def call_later(self, seconds, wake, context):
        self.timers.append(Timer(self.now + round(seconds * 1000), wake))
        return self.timers[-1]

    def add(self, *times):
        for at in times:
            self.scheduler.call_at(at, partial(self.note, at))

    def note(self, at):
        self.calls.append((at, self.now))

    def run(self):
        while self.timers:
            if not (timer := self.timers.pop(0)).cancelled:
                self.now = max(self.now, timer.at)
                timer.wake()
        return self.calls


@pytest.fixture
async def driven(monkeypatch):
    made = Driven()
    monkeypatch.setattr(scheduler, "local_ms", lambda: made.now)
    monkeypatch.setattr(scheduler, "asyncio", made)
    made.get_running_loop, made.TimerHandle = lambda: made, asyncio.TimerHandle
    return made


def test_calls_that_are_far_apart_are_on_time_in_whatever_order_they_were_asked_for(driven):
    driven.add(300, 100, 200)

    assert driven.run() == [(100, 100), (200, 200), (300, 300)]


def test_calls_that_are_close_share_a_waking_and_none_is_early(driven):
    driven.add(*range(100, 200))

    assert [at for at, _ in driven.run()] == list(range(100, 200))
    assert all(0 <= called - at < scheduler.GAP_MS for at, called in driven.calls)
    assert len({called for _, called in driven.calls}) <= 100 / scheduler.GAP_MS + 2


def test_a_call_may_ask_for_another_or_fail(driven, caplog):
    driven.scheduler.call_at(10, lambda: 1 / 0)
    driven.scheduler.call_at(10, lambda: driven.add(5, 50))

    assert driven.run() == [(5, 10 + scheduler.GAP_MS), (50, 50)]
    assert "ZeroDivisionError" in caplog.text
