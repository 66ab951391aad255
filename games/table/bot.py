"""A bot with a person's reaction time. It sees its seat's view and nothing else.

It knows neither the score nor how long it has been playing, so its pace cannot drift or adapt.
"""

from random import Random

from games.rules.pairs import other
from games.rules.round import moves
from games.table.commands import Flip, Play, Rematch
from games.table.reflexes import Reflexes
from games.table.state import Mind, Phase, Plan
from games.table.terms import Level
from games.table.view import View

MEDIAN_MS = {
    Level.PATIENT: 7_000,
    Level.GENTLE: 3_000,
    Level.CASUAL: 1_700,
    Level.QUICK: 900,
    Level.FIERCE: 600,
}
"""From a move appearing to playing it."""
NOT_WAITING = Level.GENTLE
"""The patient bot's pace when it has nobody to wait for: it is stuck, or its opponent is."""
FASTEST_MS = 250
COMMITTED_MS = 150
"""A thumb this close to the card cannot be stopped, so the bot loses races as people do."""
MAX_REACTION_MS = 12_000
MAX_WAIT_MS = 25_000

# An ex-Gaussian, in units of the level's median: a steady core plus an exponential tail.
CORE, SPREAD, TAIL = 0.84, 0.17, 0.50
FOLLOW_UP = 0.62
"""How much of the usual time it takes to follow its own card with one that it already held."""
OVERLOOK_CHANCE = 0.08
OVERLOOK = (1.0, 2.5)

# Searching and answering slow down less than playing does, or the gentle levels would be a bore.
SEARCH_MS, SEARCH = 450, 0.55
ANSWER_MS, ANSWER = 350, 0.25
REMATCH_MS = (500, 1_100)


def think(level: Level | Reflexes, mind: Mind, view: View, rng: Random) -> Mind:
    """The bot's next plan, given this view. A twin has a player's `Reflexes` for a level."""
    if view.phase is Phase.OVER:
        return Mind(_answer_rematch(mind.plan, view, rng))
    if view.phase is not Phase.PLAYING:
        return Mind()
    plan, request = mind.plan, view.asked[other(view.seat)]
    brisk = NOT_WAITING if level is Level.PATIENT else level
    if plan is None or not _is_still_valid(plan, view):
        plan = _plan_play(brisk if request else level, mind, view, rng)
        plan = plan or _plan_flip(brisk, view, rng)
    if plan and request and not mind.seen_request:
        if isinstance(plan.command, Flip):
            answer = view.clock + ANSWER_MS + round(ANSWER * _reaction(brisk, rng))
            plan = Plan(plan.command, min(plan.stamp, answer))
        elif brisk is not level and (sooner := _plan_play(brisk, mind, view, rng)):
            plan = sooner if sooner.stamp < plan.stamp else plan
    return Mind(plan, view.hand, request)


def _is_still_valid(plan: Plan, view: View) -> bool:
    if plan.stamp - view.clock <= COMMITTED_MS:
        return True
    if isinstance(plan.command, Play):
        return view.piles[plan.command.pile] == plan.command.on
    return not moves(view.hand, view.piles, view.rules)


def _plan_play(level: Level | Reflexes, mind: Mind, view: View, rng: Random) -> Plan | None:
    options = moves(view.hand, view.piles, view.rules)
    if not options:
        return None
    # A top card that was in its hand at the last look is one that it has just played.
    follow_ups = [
        (card, pile)
        for card, pile in options
        if view.piles[pile] in mind.seen_hand and card in mind.seen_hand
    ]
    card, pile = rng.choice(follow_ups or options)
    stamp = view.clock + round(_delay(level, rng, is_follow_up=bool(follow_ups)))
    return Plan(Play(view.seat, card, pile, view.piles[pile] or "", stamp), stamp)


def _delay(level: Level | Reflexes, rng: Random, *, is_follow_up: bool) -> float:
    if isinstance(level, Reflexes):
        # Measured times already hold the moves that were overlooked.
        return min(max(level.sample(rng, in_run=is_follow_up), FASTEST_MS), MAX_REACTION_MS)
    delay, longest = 0.0, MAX_WAIT_MS if level is Level.PATIENT else MAX_REACTION_MS
    while not FASTEST_MS <= delay <= longest:
        delay = _reaction(level, rng)
        if is_follow_up:
            delay *= FOLLOW_UP
        elif rng.random() < OVERLOOK_CHANCE:
            delay += MEDIAN_MS[level] * rng.uniform(*OVERLOOK)
    return delay


def _plan_flip(level: Level | Reflexes, view: View, rng: Random) -> Plan | None:
    if view.asked[view.seat]:
        return None
    search = min(SEARCH_MS + round(SEARCH * _reaction(level, rng)), MAX_REACTION_MS)
    return Plan(Flip(view.seat, view.flips), view.clock + search)


def _answer_rematch(plan: Plan | None, view: View, rng: Random) -> Plan | None:
    if not view.rematch[other(view.seat)]:
        return None
    agree = Rematch(view.seat, view.proposals[other(view.seat)])
    if plan and plan.command == agree:
        return plan
    return Plan(agree, view.clock + rng.randint(*REMATCH_MS))


def _reaction(level: Level | Reflexes, rng: Random) -> float:
    if isinstance(level, Reflexes):
        return level.sample(rng)
    return MEDIAN_MS[level] * max(0.0, rng.gauss(CORE, SPREAD) + rng.expovariate(1 / TAIL))
