"""Every page, sheet and dialog, at three sizes of phone, in each engine."""

import os
import re
import uuid

from django.urls import URLResolver, get_resolver

from tests.engines.stops import LEFT_OUT, PAGES, TABLE
from tests.engines.walk import Table, walk
from tests.support.catalogs import PSEUDO

EXAMPLES = {"int": "1", "uuid": str(uuid.UUID(int=1))}
# Each engine walks in another language, which costs no more time than all in English.
LANGUAGES = {
    "webkit": "en",
    "webkit-16": "de",
    "firefox": "es",
    "firefox-100": "fr",
    "chromium": PSEUDO,
}


def language_for(phone):
    return os.environ.get("TEST_LANGUAGE") or LANGUAGES[phone.engine]


def chosen(stops):
    return [stop for stop in stops if re.search(os.environ.get("TEST_STOPS", ""), stop.name)]


def test_every_page_fits_and_logs_no_error(phone, household):
    faults = walk(phone, household, chosen(PAGES), language_for(phone))
    assert not faults, "\n".join(faults)


def test_every_screen_of_the_table_fits_and_logs_no_error(phone, household):
    faults = walk(phone, household, chosen(TABLE), language_for(phone))
    assert not faults, "\n".join(faults)


def routes(patterns, prefix="/"):
    """Each route's name and a path that it matches. A namespace counts as one route."""
    for entry in patterns:
        pattern = str(entry.pattern)
        path = prefix + re.sub(r"<(\w+)[^>]*>", lambda kind: EXAMPLES.get(kind[1], "x"), pattern)
        if not isinstance(entry, URLResolver):
            yield entry.name or pattern, path
        elif entry.namespace:
            yield entry.namespace, path
        else:
            yield from routes(entry.url_patterns, path)


def test_every_route_that_answers_a_get_is_walked_or_left_out_on_purpose(household):
    walked = {stop.route for stop in PAGES + TABLE}
    paths = dict(routes(get_resolver().url_patterns))
    member = household.visitors["member"]
    others = {name for name in paths.keys() - walked if member.get(paths[name]).status_code != 405}
    assert others == set(LEFT_OUT), "Add a line to tests/engines/stops.py."


def test_every_dialog_at_the_table_is_walked(household):
    page = household.visitors["member"].get(f"/t/{household.ids['table']}/").text
    dialogs = {f"#{name}" for name in re.findall(r'<dialog[^>]* id="([^"]+)"', page)}
    assert len(dialogs) == page.count("<dialog") > 0
    assert dialogs <= {stop.shows for stop in TABLE if isinstance(stop, Table)}, (
        "Add a line to tests/engines/stops.py."
    )
