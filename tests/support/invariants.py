"""What must hold after every step of a table, whatever was sent to it."""

import re

import msgspec

from games.rules.cards import DECK, RANKS
from games.rules.log import Played, replay
from games.table.public import public_view
from games.table.results import RoundEnded
from games.table.state import Phase
from games.table.view import view, view_after
from tests.support.positions import all_cards

SORTED_DECK = sorted(DECK)
A_CARD = re.compile(rb'"([A2-9TJQK][CDHS]|X[RB])"')


def check_step(before, after):
    if after is before:
        return
    assert after.version > before.version
    assert after.clock >= before.clock
    assert after.phase is not Phase.PLAYING or after.both_can_play
    assert before.phase is not Phase.CLOSED or after.phase is Phase.CLOSED
    assert len(after.rounds) <= after.options.rules.rounds + after.options.decider
    if after.deal:
        jokers = ["XB", "XR"] if after.options.rules.jokers else []
        assert all_cards(after.deal.cards) == SORTED_DECK + jokers
    if before.deal and after.deal and before.deal.log.deck == after.deal.log.deck:
        _check_move(before, after)
    for seat in (0, 1):
        assert view_after(before, view(before, seat), after) == view(after, seat)
        assert cards_in(view(after, seat)) <= visible_cards(after, seat)
    assert cards_in(public_view(after)) <= face_up_cards(after)
    for record in after.unsaved:
        if isinstance(record, RoundEnded) and record.version == after.version:
            *_, (_, replayed) = replay(record.log)
            assert replayed == after.deal.cards
            assert replayed.left == record.result.left


def cards_in(message):
    return {card.decode() for card in A_CARD.findall(msgspec.json.encode(message))}


def visible_cards(table, seat):
    if table.deal is None or table.deal.face_down:
        return set()
    return {*table.deal.cards.hands[seat], *face_up_cards(table)}


def face_up_cards(table):
    covered = table.phase in (Phase.WAITING, Phase.COUNTDOWN, Phase.PAUSED)
    if covered or table.deal is None or table.deal.face_down:
        return set()
    return set(table.deal.cards.tops)


def _check_move(before, after):
    old, new = before.deal.cards, after.deal.cards
    assert new == old or before.phase is Phase.PLAYING
    if new.left != old.left:
        entry = after.deal.log.entries[-1]
        assert isinstance(entry, Played)
        assert entry.card in old.hands[entry.seat]
        assert new.piles[entry.pile] == (*old.piles[entry.pile], entry.card)
        ranks = entry.card[0], old.tops[entry.pile][0]
        if "X" not in ranks:
            gap = (RANKS.index(ranks[0]) - RANKS.index(ranks[1])) % 13
            assert gap in (1, 12) or (gap == 0 and after.options.rules.same_rank)
