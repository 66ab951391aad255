"""Whether people come back, and where newcomers drop out."""

from collections import Counter
from datetime import date

from django.db.models import Count, Exists, F, OuterRef, Sum

from games.days import today
from games.history.charts import Chart
from lobby.models import User
from stats import people
from stats.days import ONE_WEEK, MondayOf, Scope, Span, chart_labels, week_of
from stats.lists import Links
from stats.models import Way
from stats.pages.cells import Cell, Shaded, Value
from stats.pages.panels import Panel, Sheet
from stats.summaries.players import WEEKS_FOLLOWED

MAX_COHORTS = 26
MAX_DAYS_LISTED = 92


def panels(links: Links) -> list[Panel]:
    return [by_day(links), cohorts(links), funnel(links)]


def by_day(links: Links) -> Panel:
    active, new = people.players_by_day(links.scope), Counter(people.new_by_day(links.scope))
    days = Span(min(active), links.scope.span.last).days() if active else []
    counts = {
        "New": [new[day] for day in days],
        "Returning": [active.get(day, 0) - new[day] for day in days],
    }

    def row(day: date, *pair: int) -> list[Cell]:
        urls = (links.to(name.lower(), span=Span(day, day)) for name in counts)
        return [Value(day), *map(Value, pair, urls)]

    title, headings = "New and returning players", ["Day", *counts]
    lines = list(zip(days, *counts.values(), strict=True))
    meaning = "Those dealt a match or a daily run each day: new on their first, returning after."
    if len(lines) > MAX_DAYS_LISTED:
        meaning += f" The table has the last {MAX_DAYS_LISTED} days, and the download all."
    return Panel(
        title,
        meaning,
        headings,
        [row(*line) for line in reversed(lines[-MAX_DAYS_LISTED:])],
        chart=Chart(title, "stacked", counts, chart_labels(days)),
        style="wide",
        download=Sheet(headings, lines),
        empty="Nobody played on these days.",
    )


def cohorts(links: Links) -> Panel:
    """Of whole weeks, wherever the range starts and ends."""
    first, last = map(week_of, links.scope.span)
    played = _played_by_week(links.scope.on(Span(first.first, last.last)))
    rows, lines, now = [], [], today()
    for monday in sorted(played)[-MAX_COHORTS:]:
        own, counts = week_of(monday), played[monday]
        size = counts[0]
        row: list[Cell] = [Value(monday)]
        for later in range(WEEKS_FOLLOWED + 1):
            if (week := week_of(monday + ONE_WEEK * later)).first > now:
                row.append(Value(""))
                continue
            count, is_over = counts[later], week.last < now
            row.append(Shaded(count, size, links.to("cohort", later, span=own), is_over))
            lines.append([monday, size, later, count, "yes" if is_over else "no"])
        rows.append(row)
    return Panel(
        "Weekly cohorts",
        "Of each week\u2019s new players, those who played in each later week, Monday to Sunday. "
        f"* marks a week that is not over. It has the last {MAX_COHORTS} cohorts.",
        ["Week of", "New", *(f"+{later}" for later in range(1, WEEKS_FOLLOWED + 1))],
        rows,
        style="wide grid",
        download=Sheet(["Week of", "New players", "Weeks later", "Played", "Week is over"], lines),
        empty="Nobody was new in these weeks.",
    )


def _played_by_week(scope: Scope) -> dict[date, list[int]]:
    """For each cohort's Monday, how many of it played in that week and in each one after."""
    bits = {f"week_{n}": Sum(F("weeks").bitand(2**n) / 2**n) for n in range(WEEKS_FOLLOWED + 1)}
    rows = people.new_players(scope).values_list(MondayOf("first_day")).annotate(**bits)
    return {monday: counts for monday, *counts in rows}


def funnel(links: Links) -> Panel:
    sizes = {f"at_{name}": Count("pk", filter=step.reached) for name, step in people.STEPS.items()}
    is_gone = ~Exists(User.objects.filter(pk=OuterRef("user")))
    found = people.newcomers(links.scope).values(way=people.CAME_BY)
    by_way = {
        row.pop("way"): Counter(row)
        for row in found.annotate(**sizes, gone=Count("pk", filter=is_gone))
    }
    columns: dict[tuple[str, ...], Counter[str]] = {(): sum(by_way.values(), Counter[str]())}
    columns |= {(way,): by_way.get(way, Counter()) for way in Way.values}

    def cell(step: str, ways: tuple[str, ...], counts: Counter[str]) -> Shaded:
        url, gone = links.to("funnel", step, *ways), counts["gone"] if step == "sat" else 0
        return Shaded(counts[f"at_{step}"], counts["at_sat"], url, gone=gone)

    rows: list[list[Cell]] = [
        [Value(step.title, note=step.meaning), *(cell(name, *each) for each in columns.items())]
        for name, step in people.STEPS.items()
    ]
    return Panel(
        "Where newcomers drop out",
        "Those new on these days, by their first game, or the group that they were in by then. "
        "Each step is a share of all who sat down, in any order, up to now. \u201cGone\u201d were "
        "never dealt, and have been cleared.",
        ["Step", "All", *Way.labels],
        rows if by_way else [],
        style="wide grid",
        empty="Nobody was new on these days.",
    )
