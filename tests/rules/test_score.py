import pytest

from games.rules.score import Options, is_over, leader


@pytest.mark.parametrize(
    ("options", "going_on", "over"),
    [
        (Options(), [(0, 0), (3, 0), (3, 2)], [(4, 0), (1, 4), (4, 2), (3, 3)]),
        (Options(all_six=True), [(4, 0), (5, 0)], [(6, 0), (3, 3), (4, 2)]),
        (Options(decider=True), [(3, 3)], [(4, 0), (4, 3)]),
        (Options(all_six=True, decider=True), [(4, 1), (3, 3)], [(5, 1), (3, 4)]),
    ],
)
def test_when_a_match_is_over(options, going_on, over):
    assert [score for score in going_on + over if is_over(score, options)] == over


def test_three_all_is_a_draw():
    assert [leader(score) for score in [(4, 1), (2, 4), (3, 3)]] == [0, 1, None]
