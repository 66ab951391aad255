import pytest

from tests.sim.player import Player
from tests.sim.time_trials import Careful, time_posted


@pytest.mark.parametrize("kind", [Player, Careful])
@pytest.mark.parametrize("seed", range(8))
def test_one_player_posts_the_same_time_on_a_quick_link_and_a_slow_one(kind, seed):
    assert time_posted(seed, 250, kind) == pytest.approx(time_posted(seed, 20, kind), rel=0.03)


def test_jitter_changes_no_more_than_luck_does():
    quick, slow = (sum(time_posted(n, ms, Careful, 10) for n in range(20)) for ms in (20, 250))

    assert slow == pytest.approx(quick, rel=0.03)
