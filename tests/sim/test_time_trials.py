import pytest

from tests.sim.player import Player
from tests.sim.screen import Screen
from tests.sim.time_trials import Careful, time_posted


@pytest.mark.parametrize("kind", [Player, Careful])
@pytest.mark.parametrize("seed", range(8))
def test_one_player_posts_the_same_time_on_a_quick_link_and_a_slow_one(kind, seed):
    assert time_posted(seed, 250, kind) == pytest.approx(time_posted(seed, 20, kind), rel=0.03)


def test_a_slow_screen_costs_no_time_unless_the_page_counts_from_a_cards_arrival():
    quick, slow, untimed = (
        sum(time_posted(n, 20, Careful, screen=screen) for n in range(8))
        for screen in (Screen(1, 1), Screen(100, 100), Screen(100, 100, is_timed=False))
    )

    assert slow == pytest.approx(quick, rel=0.01)
    assert untimed > quick * 1.05


def test_jitter_changes_no_more_than_luck_does():
    quick, slow = (sum(time_posted(n, ms, Careful, 10) for n in range(20)) for ms in (20, 250))

    assert slow == pytest.approx(quick, rel=0.03)
