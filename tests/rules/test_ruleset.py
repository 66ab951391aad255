"""Doubles, jokers and the length of a match."""

from random import Random

import msgspec
import pytest

from games.rules.cards import DECK, JOKERS, RANKS, fits
from games.rules.log import RoundLog, replay
from games.rules.round import Refusal, ask, deal, is_dead, play
from games.rules.ruleset import STANDARD, Ruleset
from games.rules.score import Options, is_over
from tests.support.positions import all_cards, cards, position, shuffler

DOUBLES, WILD = Ruleset(same_rank=True), Ruleset(jokers=True)
PAIRS = [(card + "H", top + "S") for card in RANKS for top in RANKS]


def fitting(rules):
    return {pair for pair in PAIRS if rules.fits(*pair)}


def test_doubles_add_the_same_rank_and_nothing_else():
    assert fitting(STANDARD) == fitting(WILD) == {pair for pair in PAIRS if fits(*pair)}
    assert fitting(DOUBLES) - fitting(STANDARD) == {(rank + "H", rank + "S") for rank in RANKS}
    assert fitting(DOUBLES) > fitting(STANDARD)


@pytest.mark.parametrize("joker", JOKERS)
def test_a_joker_is_wild_both_ways(joker):
    assert all(WILD.fits(joker, card) and WILD.fits(card, joker) for card in DECK + JOKERS)


def test_a_round_is_played_by_its_own_rules():
    seats = "7H 2C", "7S | QD", "5C"

    assert play(position(*seats), 0, "7H", 0, "7S") is Refusal.DOES_NOT_FIT
    assert play(position(*seats, same_rank=True), 0, "7H", 0, "7S").tops == ("7H", "QD")


@pytest.mark.parametrize(("handicap", "left"), [(0, (21, 21)), (12, (33, 9)), (-12, (9, 33))])
def test_with_jokers_each_has_21_cards_and_the_middle_is_as_ever(handicap, left):
    dealt = deal(WILD.deck, Options(handicap=handicap, rules=WILD).shares, WILD)

    assert dealt.left == left
    assert [len(pile) for pile in (*dealt.piles, *dealt.sides)] == [1, 1, 5, 5]
    assert all_cards(dealt) == sorted(DECK + JOKERS)


def dead_table(rules, rng):
    """Nothing in the middle fits the hands. Jokers, and every 4 to 8, are in the draw piles."""
    hands = cards("5C 5D 5H 5S 7C"), cards("6C 6D 6H 6S 7D")
    rest = [card for card in rules.deck if card not in hands[0] + hands[1]]
    rng.shuffle(rest)
    rest.sort(key=lambda card: card[0] not in "478X")
    draw = rules.share - 5
    deck = (*hands[0], *rest[:draw], *hands[1], *rest[draw:])
    return deal(deck, (rules.share, rules.share), rules)


@pytest.mark.parametrize("rules", [DOUBLES, WILD, Ruleset(6, True, True)])
def test_a_flip_revives_a_dead_table_under_any_rules(rules):
    for rng in map(Random, range(50)):
        before = dead_table(rules, rng)
        assert is_dead(before)

        after = ask(ask(before, 0, shuffler(rng)), 1, shuffler(rng))

        assert not is_dead(after)
        assert (all_cards(after), after.left) == (all_cards(before), before.left)


@pytest.mark.parametrize("rules", [STANDARD, WILD])
def test_however_the_cards_are_split_the_players_own_one_that_fits_the_middle(rules):
    """Which is why drawing again ends. Whole ranks on one side are the worst case."""
    kinds = sorted({card[0] for card in rules.deck})
    for split in range(1, 2 ** len(kinds) - 1):
        owned = [kind for place, kind in enumerate(kinds) if split >> place & 1]
        middle = set(kinds) - set(owned)
        assert any(middle.intersection(rules.goes_on(card)) for card in owned)


@pytest.mark.parametrize(
    ("rounds", "over", "going_on"),
    [(1, [(1, 0), (0, 1)], [(0, 0)]), (3, [(2, 0), (1, 2)], [(1, 0), (1, 1)])],
)
def test_a_shorter_match_ends_when_it_is_won(rounds, over, going_on):
    options = Options(rules=Ruleset(rounds))

    assert all(is_over(score, options) for score in over)
    assert not any(is_over(score, options) for score in going_on)


def test_a_log_that_names_no_rules_replays_under_the_standard_ones():
    log = msgspec.convert({"format": 1, "deck": DECK, "shares": [20, 20], "entries": []}, RoundLog)

    [(_, dealt)] = replay(log)

    assert (dealt.rules, dealt.left) == (STANDARD, (20, 20))
