"""States of the table, as the server would send them."""

import msgspec

from games.rules.ruleset import Ruleset
from games.table.terms import Terms

TERMS = msgspec.to_builtins(Terms())
HOUSE_TERMS = TERMS | {"rounds": 3, "same_rank": True, "jokers": True, "handicap": 12}
LONGEST_TERMS = HOUSE_TERMS | {"rounds": 6, "all_six": True, "decider": True}
POSITION = {
    "type": "state",
    "version": 1,
    "clock": 90_000,
    "window": 35,
    "phase": "playing",
    "seat": 0,
    "match": 1,
    "round": 3,
    "score": [2, 0],
    "series": [0, 1],
    "flips": 1,
    "piles": ["8S", "KD"],
    "depths": [12, 9],
    "sides": [4, 4],
    "hand": ["7H", "6C", "TD", "4S", "AS"],
    "left": [11, 12],
    "asked": [False, False],
    "until": None,
    "here": [True, True],
    "ready": [True, True],
    "links": [20, 28],
    "claim": None,
    "rounds": [],
    "result": None,
    "rematch": [False, False],
    "reactions": [None, None],
    "ready_next": [False, False],
    "holding": [False, False],
    "away_left": [60_000, 60_000],
    "closed_by": None,
    "held": [0, 0],
    "terms": TERMS,
    "proposals": [None, None],
    "one_match": False,
    "ends_at": None,
    "watchers": 0,
    "solo": None,
    "signing_up": [None, None],
    "record": None,
}
ROUNDS = [
    {"winner": winner, "how": "cards", "left": left, "ms": ms, "closest_ms": closest}
    for winner, left, ms, closest in [
        (0, [0, 7], 41_000, 23),
        (1, [2, 0], 68_500, None),
        (0, [0, 1], 52_000, 140),
        (1, [11, 0], 37_000, 8),
        (0, [0, 4], 45_000, 61),
        (0, [0, 3], 59_000, 112),
    ]
]
FACE_DOWN = {"piles": [None, None]}
FRESH = FACE_DOWN | {"round": 1, "score": [0, 0], "left": [20, 20], "sides": [5, 5], "flips": 0}
WAITING = FRESH | {"phase": "waiting", "hand": [None] * 5, "ready": [False, True]}
COUNTDOWN = FRESH | {"phase": "countdown", "until": 93_000}
AWAY = FACE_DOWN | {
    "phase": "paused",
    "here": [True, False],
    "claim": {"seat": 0, "prize": "match", "at": 132_000},
}
HANDED_OVER = AWAY | {"claim": AWAY["claim"] | {"at": 160_000}}
STALLING = {"asked": [False, True], "claim": {"seat": 1, "prize": "round", "at": 102_000}}
BETWEEN = {"phase": "between", "round": 1, "score": [1, 0], "rounds": ROUNDS[:1], "until": 94_000}
OVER = {
    "phase": "over",
    "round": 6,
    "score": [4, 2],
    "series": [1, 1],
    "rounds": ROUNDS,
    "result": {"winner": 0, "how": "played"},
}
DRAWN = OVER | {"score": [3, 3], "result": {"winner": None, "how": "played"}, "record": [4, 3, 1]}
LOOSE_RACE = BETWEEN | {"round": 2, "rounds": [ROUNDS[1], ROUNDS[0] | {"closest_ms": 229}]}
CLAIMABLE = AWAY | {"claim": {"seat": 0, "prize": "match", "at": 0}}
HOLDING = BETWEEN | {"until": None, "holding": [False, True], "claim": AWAY["claim"]}
PAUSED_BY_ME = FACE_DOWN | {"phase": "paused", "holding": [True, False]}
ABANDONED = {"phase": "closed", "result": {"winner": None, "how": "abandoned"}}
JOKERS = {"terms": HOUSE_TERMS, "piles": ["XB", "KD"], "hand": ["7H", "XR", "TD", "4S", "AS"]}
SCREENS = {
    "countdown": COUNTDOWN,
    "countdown after a return": COUNTDOWN | {"away_left": [12_000, 60_000]},
    "countdown with house rules": COUNTDOWN | JOKERS | FACE_DOWN,
    "countdown with every option": COUNTDOWN | {"terms": LONGEST_TERMS},
    "playing": {},
    "playing an old rival": {"series": [10, 10], "record": [128, 119, 20]},
    "playing with jokers": JOKERS,
    "playing while watched": {"watchers": 200},
    "playing slowly while watched": {"watchers": 200, "links": [420, 420]},
    "stalling": STALLING | {"links": [20, 420]},
    "round claimable": {"asked": [True, False], "claim": {"seat": 0, "prize": "round", "at": 0}},
    "away": AWAY,
    "handed over": HANDED_OVER,
    "match claimable": CLAIMABLE,
    "paused by me": PAUSED_BY_ME | {"claim": AWAY["claim"] | {"seat": 1}},
    "between": BETWEEN,
    "between, after a loose race": LOOSE_RACE,
    "held": HOLDING,
    "held too long": HOLDING | {"claim": CLAIMABLE["claim"]},
    "over": OVER | {"record": [120, 119, 20]},
    "drawn": DRAWN,
    "rematch offered": OVER | {"rematch": [False, True]},
    "other terms offered": OVER | {"rematch": [False, True], "proposals": [None, LONGEST_TERMS]},
    "other terms asked for": OVER | {"rematch": [True, False], "proposals": [LONGEST_TERMS, None]},
    "closed by an admin": ABANDONED | {"rounds": ROUNDS[:3], "closed_by": "staff"},
    "closed before the deal": FRESH | {"phase": "closed", "closed_by": "player"},
}
"""Everything that a state alone can put on the table's screen."""

SOLO = {
    "one_match": True,
    "terms": TERMS | {"rounds": 1},
    "round": 1,
    "left": [11, 0],
    "sides": [12, 12],
    "away_left": [None, None],
    "solo": {"ms": 18_400, "flip_penalty": 2_000},
}
CLEARED = SOLO | {
    "phase": "over",
    "left": [0, 0],
    "hand": [None] * 5,
    "flips": 12,
    "rounds": [{"winner": 0, "how": "cards", "left": [0, 0], "ms": 141_200, "closest_ms": None}],
    "result": {"winner": 0, "how": "played"},
    "solo": {"ms": 141_200, "flip_penalty": 2_000},
}
ARRANGED = {"one_match": True, "terms": TERMS | {"rounds": 1}, "round": 1, "score": [0, 0]}
ALONE = WAITING | {"here": [True, False], "ready": [True, False]}
NO_SHOW = FRESH | {"phase": "over", "result": {"winner": 0, "how": "forfeited"}}
ARRANGED_SCREENS = {
    name: position | ARRANGED
    for name, position in {
        "waiting": ALONE | {"ends_at": 132_000},
        "kept waiting": ALONE,
        "paused by the host": FRESH | {"phase": "closed", "close_reason": "paused"},
        "stalling": STALLING | {"ends_at": 140_000, "watchers": 3},
        "idle": {"ends_at": 100_000},
        "away": AWAY | {"ends_at": 140_000},
        "over": OVER | {"rounds": ROUNDS[:1]},
        "closed": FRESH | {"phase": "closed", "closed_by": "idle"},
        "no-show": NO_SHOW,
    }.items()
}
"""The same at a room's table."""


def for_a_spectator(state):
    private = {"hand", "goes_on", "solo", "signing_up", "record"}
    public = {name: value for name, value in state.items() if name not in private}
    return {"race": None} | public | {"seat": None}


def with_rules(state):
    """With the fields that the server works out from the terms and the hand."""
    rules = {name: state["terms"][name] for name in Ruleset.__struct_fields__}
    goes_on = [card and Ruleset(**rules).goes_on(card) for card in state["hand"]]
    return state | {"rules": rules, "goes_on": goes_on}
