"""One player. It reads their own rows, and no summary, so it never waits for one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, F, Max, Min
from django.db.models.functions import Coalesce
from django.urls import reverse

from games.days import day_of
from games.history import listing
from games.history.charts import Chart
from games.models import Match, Rating
from games.models.ratings import points_for
from games.names import FORMER_PLAYER
from games.rules.pairs import other
from groups.models import Group
from lobby.accounts.devices import rows as devices
from lobby.models import Report, User
from stats import records
from stats.days import chart_labels
from stats.lists import Links
from stats.models import Way
from stats.pages.cells import Cell, Name, Several, Value
from stats.pages.panels import Panel, counted

RECENT_MATCHES = 10
MAX_OPPONENTS = 5
MAX_REPORTS = 20
OUTCOMES = ("won", "lost", "drawn")
KINDS = {Way.INVITE: "By invite", Way.ROOM: "In rooms", Way.BOT: "Against bots"}


def panels(user: User, links: Links) -> list[Panel]:
    """Each needs the permission that its rows' own list does."""
    results = list(
        records.finished(links.scope, user.pk)
        .values_list("way", "outcome", "series__player_0", "series__player_1")
        .annotate(Count("pk"))
    )
    found = [activity(user, links), record(user, links, results), rating(user)]
    if links.may_see(Match):
        found += [opponents(user, links, results), recent_matches(user, links)]
    if links.may_see(Group):
        found.append(groups(user))
    found.append(signed_in_on(user))
    if links.may_see(Report):
        found += reports(user, links)
    return found


def standing(user: User) -> list[str]:
    words = {
        "Child in a leader\u2019s care": user.in_care,
        "Guest": user.is_guest and not user.in_care,
        "Account": not user.is_guest,
        "Staff": user.has_powers,
        "Simulated": user.is_simulated,
        "Banned": not user.is_active,
    }
    return [word for word, holds in words.items() if holds]


def activity(user: User, links: Links) -> Panel:
    run_at = Coalesce("started_at", "created_at")
    matches, runs = (
        rows(links.scope, user.pk).aggregate(count=Count("*"), first=Min(at), last=Max(at))
        for rows, at in ((records.dealt, F("started_at")), (records.runs, run_at))
    )
    times = [each[end] for each in (matches, runs) for end in ("first", "last") if each[end]]
    rows = {
        "Arrived": Value(user.date_joined),
        "Signed up": Value(user.signed_up_at),
        "First played": Value(min(times, default=None)),
        "Last played": Value(max(times, default=None)),
        "Matches": Value(matches["count"], links.to("dealt", user.pk)),
        "Daily runs": Value(runs["count"], links.to("own_runs", user.pk)),
        "Daily runs cleared": counted(links, "own_runs", user.pk, "cleared"),
    }
    meaning = "To play is to be dealt a match or a daily run. Voids and walkovers are left out."
    return Panel("Activity", meaning, ["Figure", "Value"], [[Value(k), v] for k, v in rows.items()])


def record(user: User, links: Links, results: list[Any]) -> Panel:
    counts: Counter[tuple[str, str]] = Counter()
    for way, outcome, *_, count in results:
        counts[way, outcome] += count
    rows = [
        [Value(label)]
        + [Value(counts[way, how], links.to("record", user.pk, way, how)) for how in OUTCOMES]
        for way, label in KINDS.items()
    ]
    headings = ["Matches", *map(str.capitalize, OUTCOMES)]
    return Panel("Record", "Finished matches: won, lost or drawn, by any means.", headings, rows)


def rating(user: User) -> Panel:
    history = Rating.objects.filter(player=user).order_by("pk")
    rows = history.values_list("match__ended_at", "mu")
    by_day = {day_of(at): points_for(mu) for at, mu in rows if at}
    title, points = "Rating", list(by_day.values())
    return Panel(
        title,
        "At the end of each day on which they played a rated match.",
        ["Day", title],
        [[Value(day), Value(each)] for day, each in reversed(by_day.items())],
        totals={"Now": Value(points[-1])} if points else {},
        chart=Chart(title, "line", {title: points}, chart_labels([*by_day]), from_zero=False),
        empty="No rated match. Only two accounts on the standard terms are rated.",
    )


def opponents(user: User, links: Links, results: list[Any]) -> Panel:
    met: dict[int, Counter[str]] = defaultdict(Counter)
    for _way, outcome, first, second, count in results:
        if first and second:
            met[second if first == user.pk else first][outcome] += count
    most = sorted(met, key=lambda pk: (-met[pk].total(), pk))[:MAX_OPPONENTS]
    users = User.objects.in_bulk(most)
    rows: list[list[Cell]] = [
        [
            Name(str(users[pk]), links.to_player(pk)),
            Value(met[pk].total(), links.to("pair", user.pk, pk)),
            *(Value(met[pk][how], links.to("pair", user.pk, pk, how)) for how in OUTCOMES),
        ]
        for pk in most
        if pk in users
    ]
    return Panel(
        "Most played opponents",
        f"The {MAX_OPPONENTS} people with whom they finished most matches, in rooms too.",
        ["Opponent", "Matches", *map(str.capitalize, OUTCOMES)],
        rows,
        style="names",
        empty="No finished match with a person.",
    )


def recent_matches(user: User, links: Links) -> Panel:
    latest = Match.objects.played_by(user.pk).order_by("-started_at", "-pk")
    rows: list[list[Cell]] = []
    for match in latest.select_related("series__player_0", "series__player_1")[:RECENT_MATCHES]:
        side, series = listing.side_of(match, user.pk), match.series
        opponent_id = series.player_0_id if side.seat else series.player_1_id
        own, theirs = side.score
        replays = range(1, own + theirs + 1)
        rows.append(
            [
                Value(match.started_at, reverse("admin:games_match_change", args=[match.pk])),
                Name(
                    series.names_for_staff(match.bot_level)[other(side.seat)],
                    links.to_player(opponent_id),
                ),
                Value(f"{side.outcome}, {own}\N{EN DASH}{theirs}"),
                Several({str(n): reverse("replay", args=[match.pk, n]) for n in replays}),
            ]
        )
    return Panel(
        "Recent matches",
        f"The last {RECENT_MATCHES}, with a link to each round\u2019s replay, by its number.",
        ["Started", "Opponent", "Result", "Replays"],
        rows,
        style="wide names lines",
        empty="No match.",
    )


def groups(user: User) -> Panel:
    rows: list[list[Cell]] = [
        [
            Name(member.group.name, reverse("admin:groups_group_change", args=[member.group_id])),
            Value(member.role.capitalize()),
            Value(day_of(member.joined_at)),
            Value(member.left_at and day_of(member.left_at)),
        ]
        for member in user.group_places.select_related("group").order_by("-joined_at")
    ]
    meaning = "The families and classes that they are in, or were."
    headings = ["Group", "As", "Joined", "Left"]
    return Panel("Groups", meaning, headings, rows, style="names", empty="None.")


def signed_in_on(user: User) -> Panel:
    rows: list[list[Cell]] = [
        [Value(str(row)), Value(day_of(row.seen_at)), Value("Yes" if row.can_switch_to else "No")]
        for row in devices.of_player(user)
    ]
    meaning = "Where they are signed in, or remembered and so a tap away."
    return Panel("Devices", meaning, ["Device", "Last used", "Remembered"], rows, empty="None.")


def reports(user: User, links: Links) -> Iterator[Panel]:
    for title, own, theirs in ("about", "player", "reporter"), ("by", "reporter", "player"):
        latest = Report.objects.filter(**{own: user}).select_related(theirs).order_by("-pk")
        rows: list[list[Cell]] = []
        for report in latest[:MAX_REPORTS]:
            person = getattr(report, theirs)
            rows.append(
                [
                    Name(report.name, reverse("admin:lobby_report_change", args=[report.pk])),
                    Name(str(person or FORMER_PLAYER), links.to_player(person and person.pk)),
                    Value(report.get_state_display()),
                    Value(day_of(report.created_at)),
                ]
            )
        yield Panel(
            f"Reports {title} them",
            f"The last {MAX_REPORTS}, each with the name as it was reported.",
            ["Name", theirs.capitalize(), "State", "Day"],
            rows,
            style="names",
            empty="None.",
        )
