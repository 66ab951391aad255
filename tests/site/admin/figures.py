"""Reading the stats pages' figures."""

import csv
import html
import re
from functools import cached_property

from django.test import RequestFactory

from lobby.models import User
from stats.days import Scope
from stats.lists import Links
from stats.pages import fairness, series
from stats.pages.overview import Overview
from stats.summaries import day_cache

PAGES = [f"/admin/stats/{page}" for page in ("", "players/", "series/", "fairness/", "health/")]
_COUNT_LINK = re.compile(r'<a href="([^"]*[?]figure=(?!held)[^"]*)">([0-9,]+)</a>')


class Figures:
    """figures.tiles["Matches"] is a number, and figures["Rematches"] a panel's rows by heading."""

    def __init__(self, span, simulated=False):
        day_cache.refresh()
        request = RequestFactory().get("/")
        request.user = User(is_superuser=True)
        self.links = Links(request, Scope(span, simulated))

    @cached_property
    def tiles(self):
        return {tile.title: tile.now.value for tile in Overview(self.links).tiles}

    @cached_property
    def panels(self):
        return {each.title: each for page in (series, fairness) for each in page.panels(self.links)}

    def __getitem__(self, title):
        """Without the rows that are all zero."""
        return {
            heading.replace("\N{EN DASH}", "-"): rest if rest[1:] else rest[0]
            for heading, *rest in self.panels[title].sheet().rows
            if any(rest)
        }


def downloaded(person, page, name, **query):
    """The lines of a CSV, without its headings."""
    response = person.get(page, query | {"download": f"{name}.csv"})
    _, *rows = csv.reader(response.getvalue().decode("utf-8-sig").splitlines())
    return [" ".join(cell or "-" for cell in row) for row in rows]


def counts_linked(response):
    """By address, the number on each link to a list."""
    found = _COUNT_LINK.findall(response.text)
    return {html.unescape(url): int(count.replace(",", "")) for url, count in found}


def rows_listed(person, url):
    return person.get(url).context["cl"].result_count
