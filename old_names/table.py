"""By module, each name that a release offered there, and what it is called now.

A new name is in the same module unless it says `module:name`.
"""

OLD_NAMES = {
    "games.admin": {"MOST_VOIDED_AT_ONCE": "MAX_VOIDED_AT_ONCE"},
    "games.live.protocol": {
        "CloseCode": "realtime.messages:CloseCode",
        "MOST_BRACKETS": "MAX_BRACKETS",
        "MOST_BYTES": "MAX_BYTES",
        "MOST_FRAME_BYTES": "realtime.messages:MAX_FRAME_BYTES",
        "MOST_UNSENT_BYTES": "realtime.messages:MAX_UNSENT_BYTES",
        "encode": "realtime.messages:encode",
    },
    "games.live.sockets": {
        "MOST_SOCKETS": "realtime.consumer:MAX_SOCKETS",
        "NoSuchSocket": "realtime.consumer:NoSuchSocket",
        "SiteConsumer": "realtime.consumer:SiteConsumer",
        "WRITE_NOW": "realtime.consumer:WRITE_NOW",
        "is_own_origin": "realtime.consumer:is_own_origin",
    },
    "games.live.stores.base": {
        "Pulse": "realtime.lease_stores:LeaseReport",
        "UnavailableError": "realtime.errors:UnavailableError",
    },
    "games.live.stores.redis": {
        "CONNECTIONS": "realtime.redis_client:CONNECTIONS",
        "LEASES": "realtime.lease_stores:LEASES",
    },
    "games.models.ratings": {"FEWEST_POINTS": "MIN_POINTS"},
    "games.oversight": {
        "BATCH": "realtime.sessions:BATCH",
        "LOOK_AGAIN": "CHECK_TABLES",
        "Pass": "realtime.sessions:Credentials",
        "admit": "realtime.sessions:admit",
        "lapsed": "realtime.sessions:lapsed",
        "session_ended": "realtime.sessions:session_ended",
    },
    "games.profiles": {
        "FEWEST_FOR_A_TREND": "MIN_TREND_MATCHES",
        "SMALLEST_CHANGE_MS": "MIN_CHANGE_MS",
    },
    "games.replays": {"film": "replay_data", "rundown": "cards_left_chart"},
    "games.rules.reactions": {"FEWEST_PLAYS": "MIN_PLAYS"},
    "games.rules.score": {"MOST_HANDICAP": "MAX_HANDICAP"},
    "games.series": {"MOST_TABLES": "MAX_TABLES"},
    "games.table.bot": {"LONGEST_MS": "MAX_REACTION_MS"},
    "games.table.moves": {"MOST_FLIPS": "MAX_FLIPS"},
    "games.table.timing": {"MOST_ALLOWANCE_MS": "MAX_ALLOWANCE_MS"},
    "lobby.accounts.name_rules": {"LONGEST": "MAX_LENGTH"},
    "lobby.friends": {"MOST_DECLINES": "MAX_DECLINES"},
    "lobby.invites": {"MOST_DECLINES": "MAX_DECLINES", "MOST_OPEN_INVITES": "MAX_OPEN_INVITES"},
    "lobby.names": {"LONGEST_TYPED": "MAX_TYPED_LENGTH"},
    "lobby.overview": {"MOST_GAMES": "MAX_GAMES", "MOST_LISTED": "MAX_LISTED"},
    "lobby.views.invites": {"WRONG_CODES": "lobby.views.lookup:WRONG_CODES"},
    "speedsite.management.commands.serve": {"MOST_WORKERS": "MAX_WORKERS"},
    "stats.chores": {
        "SUMMARISE_S": "stats.jobs:SUMMARISE_S",
        "start": "stats.jobs:start",
        "summarise_past_days": "stats.jobs:summarise_past_days",
    },
    "stats.demo.players": {"Crowd": "Population", "MOST_FRIENDS": "MAX_FRIENDS"},
    "stats.demo.site": {
        "AT_ONCE": "BATCH",
        "FEWEST_PLAYERS": "MIN_PLAYERS",
        "LONGEST_SERIES": "MAX_SERIES_LENGTH",
    },
    "stats.forms": {"FURTHEST_AHEAD": "MAX_AHEAD"},
    "stats.management.commands.demo_data": {"MOST_MATCHES": "MAX_MATCHES"},
    "stats.report": {
        "FEWEST_IMPLAUSIBLE_ROUNDS": "MIN_IMPLAUSIBLE_ROUNDS",
        "MOST_SUSPECTS": "MAX_SUSPECTS",
    },
}
