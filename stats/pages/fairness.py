"""Whether the network, the bots or a script decide who wins."""

from django.db.models import Max, Min, Sum

from games.models import LEVELS, Round
from games.models.matches import IMPLAUSIBLE_MS
from lobby.models import User
from stats import people
from stats.lists import Links
from stats.pages.cells import Cell, Name, Several, Share, Value
from stats.pages.panels import Panel, histogram
from stats.pages.series import stored
from stats.summaries import bands
from stats.summaries.sums import Added, Sums
from stats.summaries.tallies import Figure

MIN_IMPLAUSIBLE_ROUNDS = 3
MAX_SUSPECTS = 20
MAX_HELD_LINKS = 5
TRIPS = (Figure.TRIPS_0, Figure.TRIPS_1)
FIGURES = (
    *(*TRIPS, Figure.MARGINS, Figure.RACES, Figure.MISORDERED),
    *(Figure.SLOW_ROUNDS, Figure.SLOW_RACES, Figure.BOTS),
)


def panels(links: Links) -> list[Panel]:
    sums = Sums(links.scope, *FIGURES)
    trips = {key: Added.of(sums.of(seat, [key]) for seat in TRIPS) for key in bands.TRIPS.labels}
    return [
        histogram(
            "Race margins",
            "The time between two people\u2019s taps for one pile.",
            ("Milliseconds", "Races"),
            bands.MARGINS,
            sums.by_key(Figure.MARGINS),
            links,
        ),
        histogram(
            "Round trips",
            "Each person\u2019s median at the end of each round.",
            ("Milliseconds", "Measurements"),
            bands.TRIPS,
            trips,
            links,
        ),
        slower_link(sums, links),
        bots(sums, links),
        misordered(sums, links),
        credit(links),
        suspects(links),
    ]


def slower_link(sums: Sums, links: Links) -> Panel:
    def row(label: str, gaps: list[str]) -> list[Cell]:
        won, lost = ([f"{gap} {how}" for gap in gaps] for how in ("won", "lost"))
        rounds = (stored(sums, links, Figure.SLOW_ROUNDS, keys) for keys in (won, won + lost))
        races = sums.of(Figure.SLOW_RACES, gaps)
        shares = (*rounds,), (Value(races.total), Value(races.size))
        return [Value(label), *(Share(part, whole, with_interval=True) for part, whole in shares)]

    labels = bands.GAPS.labels
    return Panel(
        "The slower link\u2019s share of wins",
        "Between two people with no head start, in rounds won on cards, with its 95% interval. "
        "Near 50% at every gap, the network is not deciding.",
        ["Gap", "Rounds won", "Races won"],
        [*(row(f"{label} ms", [key]) for key, label in labels.items()), row("Any", [*labels])],
    )


def bots(sums: Sums, links: Links) -> Panel:
    def matches(level: str, *outcomes: str) -> Value:
        return stored(sums, links, Figure.BOTS, [f"{level} {outcome}" for outcome in outcomes])

    rows: list[list[Cell]] = [
        [
            Value(name),
            Share(matches(level, "won"), matches(level, "won", "lost", "drawn"), True),
            matches(level, "drawn"),
        ]
        for level, name in LEVELS
    ]
    meaning = "Finished matches with no house rules and no head start, with the 95% interval."
    return Panel("People against each bot", meaning, ["Level", "People won", "Drawn"], rows)


def misordered(sums: Sums, links: Links) -> Panel:
    both = Figure.MISORDERED, Figure.RACES
    wrong, races = (Value(sums.of(figure).total) for figure in both)
    with_wrong, with_any = (stored(sums, links, figure, []) for figure in both)
    return Panel(
        "Races put in the wrong order",
        "The earlier tap was held up for longer than could be evened out, and the later one won.",
        ["Of", "Wrong"],
        [
            [Value("Races between people"), Share(wrong, races)],
            [Value("Rounds with a race"), Share(with_wrong, with_any)],
        ],
    )


def credit(links: Links) -> Panel:
    most = (
        people.days_played(links.scope)
        .filter(held_ms__gt=0)
        .values_list("player_id")
        .annotate(held=Sum("held_ms"))
        .order_by("-held", "player_id")[:MAX_HELD_LINKS]
    )
    users = User.objects.in_bulk([row[0] for row in most])
    return Panel(
        "Credit drawn",
        f"The {MAX_HELD_LINKS} players whose taps were believed longest beyond their usual round "
        "trip. It is poor Wi-Fi, or a client that pretends to have it.",
        ["Player", "Milliseconds"],
        [
            [_name(users[pk], links), Value(held, links.to("held", pk))]
            for pk, held in most
            if pk in users
        ],
        style="names",
    )


def suspects(links: Links) -> Panel:
    days = people.days_played(links.scope)
    most = (
        days.filter(implausible_rounds__gt=0)
        .values_list("player_id")
        .annotate(implausible=Sum("implausible_rounds"), quickest=Min("quickest_ms"))
        .annotate(Min("first_implausible_id"), Max("last_implausible_id"))
        .filter(implausible__gte=MIN_IMPLAUSIBLE_ROUNDS)
        .order_by("-implausible", "player_id")[:MAX_SUSPECTS]
    )
    # Not a subquery: while PostgreSQL's statistics lack the newest days, it expects one row on
    # each side, and compares every pair.
    users = User.objects.in_bulk([row[0] for row in most])
    their_days = days.filter(player_id__in=list(users))
    timed = dict(their_days.values_list("player_id").annotate(Sum("timed_rounds")))
    rounds = Round.objects.defer("log").in_bulk([pk for row in most for pk in row[-2:]])
    rows: list[list[Cell]] = [
        [
            _name(users[pk], links),
            Share(
                Value(count, links.to("implausible", pk)), Value(timed[pk], links.to("timed", pk))
            ),
            Value(quickest),
            Several(
                {
                    "First": rounds[first].get_absolute_url(),
                    "Latest": rounds[last].get_absolute_url(),
                }
            ),
        ]
        for pk, count, quickest, first, last in most
        if pk in timed and rounds.keys() >= {first, last}
    ]
    return Panel(
        "Implausibly quick players",
        f"Up to {MAX_SUSPECTS} whose median reaction, without hints, was under {IMPLAUSIBLE_MS} ms "
        f"in {MIN_IMPLAUSIBLE_ROUNDS} rounds or more. Watch the replays before you act.",
        ["Player", "Such rounds", "Quickest (ms)", "Replays"],
        rows,
        style="wide names",
        empty="Nobody, on these days.",
    )


def _name(user: User, links: Links) -> Name:
    return Name(str(user), links.to_player(user.pk), note="" if user.is_active else "Banned")
