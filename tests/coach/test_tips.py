from random import Random

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from games.rules.log import LOG_FORMAT, Asked, Beaten, BrokenLogError, Played, RoundLog, replay
from games.rules.reactions import Situation, Timing, timings
from games.rules.ruleset import Ruleset
from games.rules.screens import as_seen_by, screens
from games.table.terms import Level
from practice.coach.tips import Kind, Tip, tips
from tests.sim.player import Person
from tests.sim.simulation import Simulation

WINDOW = 100


def log_of(mine, tops, theirs, *entries, **rules):
    """`mine` and `theirs` are a hand, then the first of a draw pile. The side piles are last."""
    rules = Ruleset(**rules)
    mine, tops, theirs = mine.split(), tops.split(), theirs.split()
    rest = iter(card for card in rules.deck if card not in (*mine, *tops, *theirs))
    for own in mine, theirs:
        own += [next(rest) for _ in range(rules.share - len(own))]
    deck = (*mine, *theirs, *tops, *rest)
    return RoundLog(LOG_FORMAT, deck, (rules.share, rules.share), entries, rules)


def tap(at, seat, card, pile):
    return Played(at + WINDOW, seat, card, pile, at)


def tips_for(log):
    return tips({1: as_seen_by(log, 0)})


STUCK, THEIRS = "2C 2D 2H 2S 4C", "8D 6D QD QH QS"


def test_a_flip_asked_for_with_a_card_to_play_is_named():
    log = log_of("8C 2D 2H 2S 4C", "7H JS", THEIRS, Asked(1_500, 0))

    assert tips_for(log) == [Tip(Kind.NEEDLESS_FLIP, 1, 1_499, ("8C",), "7H", 1_500)]


def test_a_flip_with_nothing_to_play_is_no_fault():
    assert tips_for(log_of(STUCK, "7H JS", THEIRS, Asked(9_000, 0))) == []


def test_house_rules_decide_what_could_be_played():
    position = "7C 2D 2H 2S 4C", "7H JS", THEIRS, Asked(1_500, 0)

    assert tips_for(log_of(*position)) == []
    assert [tip.cards for tip in tips_for(log_of(*position, same_rank=True))] == [("7C",)]


@pytest.mark.parametrize(("asked_at", "count"), [(1_150, 0), (1_650, 0), (1_700, 1)])
def test_a_card_that_landed_after_the_tap_or_just_before_was_not_seen(asked_at, count):
    log = log_of("9C 2D 2H 2S 4C", "7H JS", THEIRS, tap(1_000, 1, "8D", 0), Asked(asked_at, 0))

    assert len(tips_for(log)) == count


def test_a_move_that_went_during_the_window_is_not_held_against_the_flip():
    log = log_of("8C 2D 2H 2S 4C", "7H JS", THEIRS, tap(1_000, 1, "8D", 0), Asked(1_150, 0))

    assert tips_for(log) == []


def test_the_longest_hesitation_counts_a_move_that_the_opponent_took_away():
    entries = tap(700, 0, "TC", 1), tap(4_000, 1, "8D", 0)
    log = log_of("8C TC 2H 2S 4C 4D", "7H JS", THEIRS, *entries)

    assert tips_for(log) == [Tip(Kind.HESITATION, 1, 800, ("8C",), "7H", 3_400)]


def test_a_slow_players_usual_pace_is_no_hesitation():
    entries = tap(4_000, 0, "TC", 1), tap(8_500, 0, "8C", 0)

    assert tips_for(log_of("8C TC 2H 2S 4C 4D 4H", "7H JS", THEIRS, *entries)) == []


def test_a_run_missed_by_playing_the_other_card_first_is_named():
    log = log_of("6C 8C 9C TC 2S 2H", "7H KS", THEIRS, tap(900, 0, "6C", 0))

    assert tips_for(log) == [Tip(Kind.MISSED_RUN, 1, 899, ("8C", "9C", "TC"), "7H", 2)]


def test_a_run_that_can_still_go_on_the_other_pile_was_not_missed():
    assert tips_for(log_of("6C 8C 9C TC 2S 2H", "7H JS", THEIRS, tap(900, 0, "6C", 0))) == []


def test_a_run_is_timed_from_the_tap_before_even_if_that_card_has_not_landed():
    entries = tap(900, 0, "8C", 0), tap(960, 0, "9C", 0), tap(2_000, 0, "TC", 0)
    log = log_of("8C 9C 2H 2S 4C 4D TC", "7H KS", THEIRS, *entries)

    assert timings(screens(log, 0)) == [
        Timing(900, "8", "7", Situation.FLIP),
        Timing(60, "9", "8", Situation.RUN),
        Timing(940, "T", "9", Situation.OTHER),
    ]


def with_other_hidden_cards(log, seat, rng):
    """The same round, with the cards that `seat` never saw changed about."""
    seen = {card for _, cards in replay(log) for card in (*cards.hands[seat], *cards.tops)}
    hidden = [card for card in log.deck if card not in seen]
    swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    entries = tuple(
        replace(entry, card=swap.get(entry.card, entry.card))
        if isinstance(entry, Beaten)
        else entry
        for entry in log.entries
    )
    return replace(log, deck=tuple(swap.get(card, card) for card in log.deck), entries=entries)


@pytest.mark.slow
@settings(max_examples=60, deadline=None)
@given(st.integers(0, 10**6), st.booleans(), st.booleans(), st.integers(-8, 8), st.floats(0.2, 1))
def test_changing_hidden_cards_changes_no_advice(seed, same_rank, jokers, handicap, share):
    options = {"rules": Ruleset(1, same_rank, jokers), "handicap": handicap}
    [record] = Simulation(Person(1_500, 80), Level.CASUAL, seed=seed, checked=False, **options).run(
        1
    )
    entries = record.log.entries
    # Cut short, a round leaves more cards unseen. A hand drawn again could need other shuffles.
    shuffled = (n for n, entry in enumerate(entries) if isinstance(entry, Asked) and entry.shuffles)
    end = min(round(share * len(entries)), next(shuffled, len(entries)))
    log = replace(record.log, entries=entries[:end])
    changed = with_other_hidden_cards(log, 0, Random(seed))
    try:
        sight = as_seen_by(changed, 0)
    except BrokenLogError:
        reject()  # With those cards the table is dead, and would have been shuffled.

    assert sight == as_seen_by(log, 0)
    assert tips_for(changed) == tips_for(log)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Ruleset(), Ruleset(same_rank=True, jokers=True)])
def test_each_tip_opens_the_replay_with_its_cards_on_the_table(rules):
    person = Person(1_500, round_trip_ms=200, jitter_ms=20)
    kinds = set()
    for record in Simulation(person, Level.CASUAL, seed=3, checked=False, rules=rules).run(40):
        for tip in tips_for(record.log):
            *_, cards = (r for entry, r in replay(record.log) if not entry or entry.at <= tip.at)
            assert tip.on in cards.tops
            assert set(tip.cards) <= set(cards.hands[0])
            kinds.add(tip.kind)

    # This simulated player asks for a flip only when stuck, or too late to stop its thumb.
    assert kinds == {Kind.HESITATION, Kind.MISSED_RUN}
