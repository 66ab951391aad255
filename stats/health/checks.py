"""Whether play works, and what has gone wrong lately. speedsite.ops.checks has the rest."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import NamedTuple

from asgiref.sync import async_to_sync
from django.core.checks import CRITICAL, DEBUG, ERROR, INFO, WARNING
from django.db.models import Sum
from django.utils import timezone

from games.live.arbiter import arbiter_of
from realtime import incidents, runtime
from realtime.errors import UnavailableError
from realtime.incidents import Kind
from realtime.process import LONG_STALL_MS
from stats.health import rows
from stats.health.findings import Finding, Tag, ago, health_check
from stats.models import Incident

ANSWER_WITHIN_S = 2
OVERDUE_MS = 3_000
MAX_OVERDUE_COUNTED = 1_000
JUST_NOW = timedelta(hours=1)
MANY_STALLS = 10
MAX_DETAILS = 3
MAX_MISORDERED = 0.02


class Advice(NamedTuple):
    what: str
    hint: str
    level: int = WARNING
    """While the last one is under an hour old. After that it is a warning at most."""


ADVICE = {
    Kind.ERROR: Advice(
        "Errors",
        "The server\u2019s log has the cause of each. Mend it, or report it as a bug.",
        ERROR,
    ),
    Kind.UNAVAILABLE: Advice(
        "Pages answered with 503",
        "The database was down, locked or full. Look at its log and its disk.",
        ERROR,
    ),
    Kind.PAUSE: Advice(
        "Pauses of all play on a worker",
        "Redis did not answer, or the machine slept or stood still. The log says which.",
    ),
    Kind.RESTART: Advice(
        "Crashes of a worker or the private Redis",
        "Each was started again. The usual cause is too little memory.",
    ),
    Kind.WAITED: Advice(
        "Failed tries to save results",
        "Results are kept until the database takes them. Look for what locked or stopped it.",
    ),
    Kind.STALL: Advice(
        "Stalls of a worker",
        "Cards land late in a stall. Stop other work on the machine, or add a worker.",
    ),
    Kind.WARNING: Advice("Warnings in the log", "", INFO),
}


@health_check(Tag.FRONT_PAGE)
def store() -> Iterator[Finding]:
    try:
        waiting = async_to_sync(_overdue_tables)()
    except (UnavailableError, TimeoutError):
        text = "The store of live tables does not answer, so play is paused."
        hint = "For the cause, run `speedsite doctor`, and look at the server\u2019s log."
        yield Finding(CRITICAL, "store", text, hint)
        return
    if waiting:
        text = f"Tables whose results are waiting to be saved: {waiting:,}."
        hint = "They are safe in the store until the database takes writes. Do not clear Redis."
        yield Finding(ERROR, "waiting", text, hint)
    elif waiting is not None:
        yield Finding(DEBUG, "store", "The store of live tables answers, and no result is waiting.")


async def _overdue_tables() -> int | None:
    """On any worker. A table falls due a second after a result that it has not yet saved."""
    if not (process := await runtime.current()):
        return None
    if not process.lease.held:
        raise UnavailableError
    due_by = int(process.clock.now()) - OVERDUE_MS
    async with asyncio.timeout(ANSWER_WITHIN_S):
        return len(await arbiter_of(process).store.overdue(due_by, MAX_OVERDUE_COUNTED))


@health_check(Tag.FRONT_PAGE)
def recent_incidents() -> Iterator[Finding]:
    by_kind: dict[str, list[Incident]] = defaultdict(list)
    for saved in rows.recent_incidents():
        by_kind[saved.kind].append(saved)
    for (kind, detail), repeats in incidents.pending().items():
        by_kind[kind].append(Incident(detail=detail, **repeats._asdict()))
    for kind, advice in ADVICE.items():
        if by_kind[kind]:
            yield _describe(kind, advice, by_kind[kind])
        elif kind in (Kind.ERROR, Kind.UNAVAILABLE, Kind.STALL):
            yield Finding(DEBUG, kind, f"{advice.what} in the last 24 hours: none.")


def _describe(kind: Kind, advice: Advice, found: list[Incident]) -> Finding:
    by_detail: Counter[str] = Counter()
    for each in found:
        by_detail[each.detail] += each.times
    last_at, times = max(each.last_at for each in found), by_detail.total()
    text = f"{advice.what} in the last 24 hours: {times:,}. The last was {ago(last_at)}."
    level = advice.level if timezone.now() - last_at < JUST_NOW else min(advice.level, WARNING)
    if kind is Kind.STALL:
        longest_ms = max(each.longest_ms for each in found)
        text += f" The longest took {longest_ms / 1000:.1f} s."
        level = level if longest_ms >= LONG_STALL_MS or times >= MANY_STALLS else INFO
    details = [
        f"{count:,} \u00d7 {what}" for what, count in by_detail.most_common(MAX_DETAILS) if what
    ]
    return Finding(level, kind, text, advice.hint, listed=kind, details=details)


@health_check(Tag.FRONT_PAGE)
def waiting_rows() -> Iterator[Finding]:
    for name, level, hint in (
        ("refused", ERROR, "These results are not saved. Mend the error, then try to save again."),
        ("undelivered", WARNING, "Standings or the coach are behind. The log has the traceback."),
        ("reports", WARNING, "In their list, replace each name, ban its player or dismiss it."),
    ):
        title, waiting = rows.ROWS[name]
        if count := waiting().count():
            yield Finding(level, name, f"{title}: {count:,}.", hint, listed=name)
        else:
            yield Finding(DEBUG, name, f"{title}: none.")


@health_check(Tag.FRONT_PAGE)
def order_of_races() -> Iterator[Finding]:
    sums = rows.recent_races().aggregate(all=Sum("races", default=0), wrong=Sum("misordered"))
    wrong, races = sums["wrong"] or 0, sums["all"]
    yield Finding(
        WARNING if wrong > MAX_MISORDERED * races else DEBUG,
        "races",
        f"Races put in the wrong order in the last 24 hours: {wrong:,} of {races:,}.",
        "A link or the server was too slow to even out. Look for stalls here, and on the Fairness "
        "page for whose link drew credit.",
        listed="wrong_order" if wrong else "",
    )
