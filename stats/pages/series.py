"""How long people stay at a table, and what they play there."""

from django.db.models import Max, Min, Sum

from games import wording
from games.table.results import Ending
from lobby.models import User
from rooms.models import Format
from stats.lists import LISTS, Links
from stats.models import PairDay, Way
from stats.pages.cells import Cell, Name, Share, Value
from stats.pages.panels import Panel, counted, histogram
from stats.summaries import bands
from stats.summaries.sums import Sums
from stats.summaries.tallies import Figure, ruleset_of

MAX_RIVALRIES = 10
LOSSES = [(Way.INVITE, "won"), (Way.INVITE, "lost"), (Way.BOT, "lost")]
REMATCHES = {
    "After anyone\u2019s loss": LOSSES,
    "Two people, after a loss": [(Way.INVITE, "won"), (Way.INVITE, "lost")],
    "Two people, after a draw": [(Way.INVITE, "drawn")],
    "After losing to a bot": [(Way.BOT, "lost")],
    "After beating a bot": [(Way.BOT, "won")],
    "After a draw with a bot": [(Way.BOT, "drawn")],
}
FIGURES = (
    *(Figure.SITTINGS, Figure.REMATCHES, Figure.ENDINGS, Figure.SECONDS, Figure.FLIPS),
    *(Figure.RULES, Figure.RULES_TIME, Figure.RULES_FLIPS),
)


def panels(links: Links) -> list[Panel]:
    sums = Sums(links.scope, *FIGURES)
    return [
        histogram(
            "Matches a sitting",
            "The matches at each closed table, outside rooms, on the day of its last.",
            ("Matches", "Sittings"),
            bands.SITTINGS,
            sums.by_key(Figure.SITTINGS),
            links,
            Figure.SITTINGS,
        ),
        rematches(sums, links),
        rivalries(links),
        finishing(sums, links),
        histogram(
            "Round length",
            "Of standard rounds won on cards, without pauses.",
            ("Seconds", "Rounds"),
            bands.SECONDS,
            sums.by_key(Figure.SECONDS),
            links,
            Figure.SECONDS,
        ),
        histogram(
            "Flips a round",
            "Of standard rounds won on cards.",
            ("Flips", "Rounds"),
            bands.FLIPS,
            sums.by_key(Figure.FLIPS),
            links,
            Figure.FLIPS,
        ),
        house_rules(sums, links),
        rooms(links),
    ]


def stored(sums: Sums, links: Links, figure: Figure, keys: list[str]) -> Value:
    return Value(sums.of(figure, keys).size, links.to(figure, *keys))


def rematch_keys(*kinds: tuple[str, str]) -> tuple[list[str], list[str]]:
    """Of those with a rematch, and of them all. A kind is a way and seat 0's outcome."""
    again, last = ([f"{way} {how} {then}" for way, how in kinds] for then in ("again", "last"))
    return again, again + last


def rematches(sums: Sums, links: Links) -> Panel:
    rows: list[list[Cell]] = []
    for label, kinds in REMATCHES.items():
        again, ended = (
            stored(sums, links, Figure.REMATCHES, keys) for keys in rematch_keys(*kinds)
        )
        rows.append([Value(label), Share(again, ended)])
    meaning = "Finished matches that another followed at the same table, outside rooms."
    return Panel("Rematches", meaning, ["When", "Played again"], rows)


def rivalries(links: Links) -> Panel:
    pairs = (
        PairDay.objects.filter(links.scope.allows(), day__range=links.scope.span)
        .values_list("first_id", "second_id")
        .annotate(Min("day"), Max("day"), played=Sum("matches"))
        .order_by("-played", "day__min", "first_id", "second_id")[:MAX_RIVALRIES]
    )
    users = User.objects.in_bulk({pk for row in pairs for pk in row[:2]})
    rows: list[list[Cell]] = [
        [
            *(Name(str(users[pk]), links.to_player(pk)) for pk in pair),
            Value(played, links.to("pair", *pair)),
            Value((last - first).days + 1),
        ]
        for *pair, first, last, played in pairs
        if users.keys() >= {*pair}
    ]
    return Panel(
        "Longest rivalries",
        f"The {MAX_RIVALRIES} pairs with most finished matches, and the days from first to last.",
        ["Player", "Rival", "Matches", "Days"],
        rows,
        style="names pairs",
    )


def finishing(sums: Sums, links: Links) -> Panel:
    won_or_drawn = [ending.value for ending in Ending if ending != Ending.ABANDONED]
    finished, ended = (stored(sums, links, Figure.ENDINGS, keys) for keys in (won_or_drawn, []))
    rows: list[list[Cell]] = [
        [
            Value("Invites accepted", note="Links, challenges and waits that a person joined."),
            Share(counted(links, "accepted"), counted(links, "invites")),
        ],
        [
            Value("Matches finished", note="Won or drawn by any means, of those that ended."),
            Share(finished, ended),
        ],
    ]
    meaning = "How much of what people begin gets an answer, or a result."
    return Panel("Starting and finishing", meaning, ["Figure", "Share"], rows)


def house_rules(sums: Sums, links: Links) -> Panel:
    played = sums.by_key(Figure.RULES)
    rows: list[list[Cell]] = []
    for key in sorted(played, key=lambda key: (-played[key].size, key)):
        ms, flips = (sums.of(each, [key]).mean for each in (Figure.RULES_TIME, Figure.RULES_FLIPS))
        name = ", ".join(wording.house_rules(ruleset_of(key)))
        matches = stored(sums, links, Figure.RULES, [key])
        rows.append([Value(name), matches, Value(ms and ms / 1000), Value(flips)])
    meaning = "Matches on other than the standard rules, with the means of their rounds."
    return Panel("House rules", meaning, ["Rules", "Matches", "Seconds", "Flips"], rows)


def rooms(links: Links) -> Panel:
    sizes: dict[str, list[int]] = {}
    for kind, entrants in LISTS["tournaments"].rows(links.scope).values_list("format", "entrants"):
        sizes.setdefault(kind, []).append(len(entrants))
    rows: list[list[Cell]] = [
        [
            Value(str(Format(kind).label)),
            Value(len(each), links.to("tournaments", kind)),
            Value(sum(each) / len(each)),
            counted(links, "in_tournaments", kind),
        ]
        for kind, each in sorted(sizes.items())
    ]
    return Panel(
        "Rooms",
        "Tournaments started, with their mean players and their finished matches.",
        ["Format", "Started", "Players", "Matches"],
        rows,
        totals={"Rooms": counted(links, "rooms")} if rows else {},
    )
