"""Pages that take a failure or other settings to reach, drawn straight from their templates.

This is also the URLconf of the walk's site.
"""

from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import render
from django.template import RequestContext, Template
from django.urls import path

from games.models import Series
from speedsite import urls
from speedsite.urls import handler400, handler500  # noqa: F401

TILES = """{% extends "base.html" %}{% block body %}<main>
  {% include "games/watch/tile_assets.html" %}
  <div id="tiles">{% for series in tables %}{% include "games/watch/tile.html" %}{% endfor %}</div>
</main>{% endblock %}"""


class Drawn:
    who = "stranger"
    route = None

    def __init__(self, template, **context):
        self.url = f"/drawn/{template}?{urlencode(context)}"
        self.name = " ".join(["drawn", template, *map("=".join, context.items())])

    def visit(self, phone, ids, script=None):
        phone.open(self.url)


def draw(request, template):
    return render(request, template, request.GET.dict())


def draw_tiles(request):
    tables = Series.objects.filter(pk__in=request.GET.getlist("table"))
    return HttpResponse(Template(TILES).render(RequestContext(request, {"tables": tables})))


urlpatterns = [
    *urls.urlpatterns,
    path("drawn/<path:template>", draw),
    path("drawn-tiles/", draw_tiles),
]
