"""Who may watch a table: staff, holders of its link, and whoever another app allows."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, TypeAlias

from django.contrib.auth import get_user_model
from django.db.models import Q, QuerySet

from games.models import Series, WatchLink
from games.models.links import TOKEN
from games.models.series import seats_sheltered_player
from realtime.access import session_cookies
from realtime.bus import tell

CHECK_VIEWERS = "viewers.check"
REMEMBERED_LINKS = 12

Check: TypeAlias = Callable[[Series, int | None, Mapping[str, str]], bool]

_checks: list[Check] = []


class Viewer(NamedTuple):
    """Someone who asks to watch. Equal ones get the same answer."""

    user_id: int | None
    cookies: frozenset[tuple[str, str]]
    tokens: tuple[str, ...]
    """Of the links that they hold, the latest first."""

    @classmethod
    def of(cls, user_id: int | None, cookies: Mapping[str, str], pasted: str = "") -> "Viewer":
        """`pasted` is a link's token, in any case and with anything after it."""
        given = TOKEN.match(pasted.lower())
        tokens = [*([given[0]] if given else []), *TOKEN.findall(cookies.get(cookie_name(), ""))]
        latest = tuple(dict.fromkeys(tokens))[:REMEMBERED_LINKS]
        return cls(user_id, frozenset(cookies.items()), latest)


def allow(check: Check) -> None:
    """Let in whoever `check(series, user_id, cookies)` is true for. Call it in `AppConfig.ready`.

    It is ORM code. It runs when a page or a socket opens, and then every `SPEED_RECHECK_MS` for
    each table and viewer that nothing else lets in.
    """
    if check not in _checks:
        _checks.append(check)


def recheck(series: Series) -> None:
    """Have this table's spectators checked, once the transaction commits."""
    tell(viewers_topic(str(series.pk)), {"type": CHECK_VIEWERS, "table": str(series.pk)})


def viewers_topic(table_id: str) -> str:
    """Heard by each process that has one of the table's spectators."""
    return f"viewers:{table_id}"


def cookie_name() -> str:
    return session_cookies.own_name("watch")


def may_watch(series: Series, viewer: Viewer) -> bool:
    return not refused([(str(series.pk), viewer)])


def refused(asking: Collection[tuple[str, Viewer]]) -> set[tuple[str, Viewer]]:
    """Those who may not watch the table with that id. Three queries at most, besides the checks."""
    tokens = {token for _, viewer in asking for token in viewer.tokens}
    links = working_links().filter(token__in=tokens).values_list("series", "token")
    token_of = {str(table_id): token for table_id, token in links}
    rest = [each for each in asking if token_of.get(each[0]) not in each[1].tokens]

    users = {viewer.user_id for _, viewer in rest if viewer.user_id is not None}
    staff = get_user_model().objects.filter(pk__in=users, is_staff=True, is_active=True)
    staff_ids = set(staff.values_list("pk", flat=True))
    tables = {str(each.pk): each for each in Series.objects.filter(pk__in={pk for pk, _ in rest})}
    return {
        (table_id, viewer)
        for table_id, viewer in rest
        if table_id not in tables
        or not (viewer.user_id in staff_ids or is_allowed_by_an_app(tables[table_id], viewer))
    }


def is_allowed_by_an_app(series: Series, viewer: Viewer) -> bool:
    return any(check(series, viewer.user_id, dict(viewer.cookies)) for check in _checks)


def can_share(series: Series) -> bool:
    """A room decides who watches its tables, and a time trial would show the day's cards."""
    return not (series.is_arranged or series.solo or series.has_sheltered_player)


def share(series: Series, seat: int) -> WatchLink:
    """Asking again, from either seat, gives the same link."""
    if not can_share(series):
        raise ValueError("this table can have no link")
    series_links = WatchLink.objects.filter(series=series)
    series_links.exclude(pk__in=working_links().filter(series=series)).delete()
    return series_links.get_or_create(series=series, defaults={"seat": seat})[0]


def stop(series: Series) -> None:
    if WatchLink.objects.filter(series=series).delete()[0]:
        recheck(series)


def working_links() -> QuerySet[WatchLink]:
    """The links whose maker has not been banned or deleted, and that show no sheltered child."""
    return WatchLink.objects.filter(
        Q(seat=0, series__player_0__is_active=True) | Q(seat=1, series__player_1__is_active=True)
    ).exclude(seats_sheltered_player("series__"))
