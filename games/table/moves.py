"""Plays and flips: the rules of a round, plus the log and the races."""

from random import Random
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from games.rules import round as rules
from games.rules.cards import Card
from games.rules.log import Asked, Beaten, Entry, Played, ask_and_record
from games.rules.pairs import other
from games.rules.round import Refusal, Round
from games.table import phases, time_trial
from games.table.commands import Flip, Play
from games.table.results import Ending, WonBy
from games.table.state import Deal, Phase, Table

RACE_MS = 1_000
"""A tap later than this after the winner's was aimed at a stale screen, and is not a race."""
MAX_FLIPS = 1_000
"""Two scripts could flip for ever and grow the log without end. The round is dealt again,
or given up if it is a time trial."""


class Refused(Struct, frozen=True, tag="refused", omit_defaults=True):
    card: Card
    why: Refusal
    by_ms: int | None = None
    early_ms: int | None = None


class Outcome(NamedTuple):
    table: Table
    refused: Refused | None = None


def play(table: Table, command: Play) -> Outcome:
    deal, seat = table.deal, command.seat
    if deal is None or table.phase is not Phase.PLAYING:
        return _too_late(table, command)
    cards = rules.play(deal.cards, seat, command.card, command.pile, command.on)
    if cards is Refusal.BEATEN:
        return _beaten(table, deal, command)
    if isinstance(cards, Refusal):
        return Outcome(table, Refused(command.card, cards))
    stamp, deal = command.stamp - deal.origin, time_trial.without_delay(table, deal, command.stamp)
    at = table.clock - deal.origin
    deal = _logged(deal, cards, Played(at, seat, command.card, command.pile, stamp))
    table = replace(table, deal=deal, active_at=table.clock)
    if cards.winner is not None:
        table = phases.end_round(table, deal, seat, WonBy.CARDS)
    return Outcome(table)


def flip(table: Table, command: Flip, rng: Random) -> Table:
    deal = table.deal
    if deal is None or table.phase is not Phase.PLAYING:
        return table
    if command.flips != deal.cards.flips or deal.cards.asked[command.seat]:
        return table
    seeded = time_trial.seeded_shuffle(table, deal)
    shuffle = seeded or (lambda cards: tuple(rng.sample(cards, len(cards))))
    cards, shuffles = ask_and_record(deal.cards, command.seat, shuffle)
    if cards.flips > MAX_FLIPS:
        return (
            phases.end_match(table, 1, Ending.RESIGNED) if seeded else phases.deal_round(table, rng)
        )
    if command.stamp is not None:
        deal = time_trial.without_delay(table, deal, command.stamp)
    entry = Asked(table.clock - deal.origin, command.seat, shuffles)
    return replace(table, deal=_logged(deal, cards, entry), active_at=table.clock)


def _too_late(table: Table, command: Play) -> Outcome:
    deal = table.deal
    just_won = table.phase in (Phase.BETWEEN, Phase.OVER) and deal and deal.cards.winner is not None
    if deal and just_won and command.card in deal.cards.hands[command.seat]:
        beaten, refused = _beaten(table, deal, command)
        if refused and (refused.by_ms is not None or refused.early_ms):
            raced = beaten.deal if beaten is not table else None
            return Outcome(phases.amend_round(table, raced) if raced else table, refused)
    return Outcome(table, Refused(command.card, Refusal.NOT_PLAYING))


def _beaten(table: Table, deal: Deal, command: Play) -> Outcome:
    place = _winning_entry(deal, command)
    winner = None if place is None else deal.log.entries[place]
    if not isinstance(winner, Played):
        return Outcome(table, Refused(command.card, Refusal.BEATEN))
    margin = command.stamp - command.lost - deal.origin - winner.stamp
    counted = any(
        isinstance(entry, Beaten) and (entry.seat, entry.pile) == (command.seat, command.pile)
        for entry in deal.log.entries[place:]
    )
    if abs(margin) <= RACE_MS and not counted:
        race = Beaten(table.clock - deal.origin, command.seat, command.card, command.pile, margin)
        table = replace(table, deal=_logged(deal, deal.cards, race))
    if margin < 0:
        return Outcome(table, Refused(command.card, Refusal.BEATEN, early_ms=-margin))
    return Outcome(table, Refused(command.card, Refusal.BEATEN, margin))


def _winning_entry(deal: Deal, command: Play) -> int | None:
    """Where the log has the opponent playing on the very card that `command` was aimed at."""
    pile = deal.cards.piles[command.pile]
    if command.on not in pile[:-1] or not deal.cards.rules.fits(command.card, command.on):
        return None
    covered_by = pile[pile.index(command.on) + 1]
    for place in reversed(range(len(deal.log.entries))):
        entry = deal.log.entries[place]
        if isinstance(entry, Asked) and entry.shuffles:
            break  # Since a reshuffle, the same card may have come back by a flip.
        if isinstance(entry, Played) and entry.card == covered_by:
            return place if entry.seat == other(command.seat) else None
    return None


def _logged(deal: Deal, cards: Round, entry: Entry) -> Deal:
    return replace(deal, cards=cards, log=replace(deal.log, entries=(*deal.log.entries, entry)))
