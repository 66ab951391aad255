from games.rules.cards import DECK, RANKS, fits

NEIGHBOURS = ["A2", "23", "34", "45", "56", "67", "78", "89", "9T", "TJ", "JQ", "QK", "KA"]


def test_of_all_169_rank_pairs_only_neighbours_on_the_ring_fit():
    for suits in ("CC", "HS"):
        fitting = {a + b for a in RANKS for b in RANKS if fits(a + suits[0], b + suits[1])}
        assert fitting == {*NEIGHBOURS, *(pair[::-1] for pair in NEIGHBOURS)}


def test_the_deck_has_52_different_cards():
    assert len(set(DECK)) == len(DECK) == 52
