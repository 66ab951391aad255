from games.rules.cards import DECK
from games.rules.log import LOG_FORMAT, Asked, Played, RoundLog
from games.rules.reactions import timings
from games.rules.screens import screens
from tests.support.positions import cards


def test_a_reaction_runs_from_when_the_move_appeared_to_the_tap():
    # Seat 0 holds 7H 6H KH and draws 5C. Seat 1 holds 3S. The centre is 8S and QD, then 2D and 2H.
    placed = dict(
        zip([0, 1, 2, 5, 20, 40, 41, 42, 47], cards("7H 6H KH 5C 3S 8S QD 2D 2H"), strict=True)
    )
    others = (card for card in DECK if card not in placed.values())
    deck = tuple(placed.get(place) or next(others) for place in range(52))
    entries = (
        Played(900, 0, "7H", 0, stamp=800),  # There from the deal.
        Played(950, 0, "6H", 0, stamp=850),  # A run, tapped before 7H had landed.
        Played(1_700, 0, "5C", 0, stamp=1_600),  # Drawn at 900, with 6H already on show.
        Played(2_100, 0, "KH", 1, stamp=2_000),  # Waited its turn since the tap at 1,600.
        Asked(3_000, 0),
        Asked(4_000, 1),
        Played(4_550, 1, "3S", 1, stamp=4_450),  # Appeared with the flip.
    )

    log = RoundLog(LOG_FORMAT, deck, (20, 20), entries)
    first, second = (
        [(each.ms, each.situation) for each in timings(screens(log, seat))] for seat in (0, 1)
    )

    assert first == [(800, "flip"), (50, "run"), (700, "other"), (400, "other")]
    assert second == [(450, "flip")]
