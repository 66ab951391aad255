"""Pages that take a failure or other settings to reach, drawn straight from their templates.

This is also the URLconf of the walk's site.
"""

from urllib.parse import urlencode

from django.shortcuts import render
from django.urls import path

from speedsite import urls
from speedsite.urls import handler400, handler500  # noqa: F401


class Drawn:
    who = "stranger"
    route = None

    def __init__(self, template, **context):
        self.url = f"/drawn/{template}?{urlencode(context)}"
        self.name = " ".join(["drawn", template, *map("=".join, context.items())])

    def visit(self, phone, ids):
        phone.open(self.url)


def draw(request, template):
    return render(request, template, request.GET.dict())


urlpatterns = [*urls.urlpatterns, path("drawn/<path:template>", draw)]
