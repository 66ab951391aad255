"""The filter by which a list shows the rows that one figure counts."""

from collections.abc import Iterator
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from stats.forms import RangeForm
from stats.lists import BAD_KEYS, LISTS

PARAMETERS: list[str | None] = ["figure", "key", "start", "end", "simulated"]


class FromStats(admin.ListFilter):
    """Reached only by a figure's link."""

    title = "figure"

    def __init__(
        self, request: HttpRequest, params: dict[str, Any], model: type[Model], model_admin: Any
    ) -> None:
        super().__init__(request, params, model, model_admin)
        self._label = ""
        if "figure" not in params:
            return
        for name in PARAMETERS:
            params.pop(str(name), None)
        listed, form = LISTS.get(request.GET["figure"]), RangeForm(request.GET)
        keys = request.GET["key"].split(",") if "key" in request.GET else []
        if not (listed and listed.model is model and form.is_valid()) or "\0" in "".join(keys):
            raise IncorrectLookupParameters
        try:
            self._rows = listed.rows(form.scope, *keys)
        except BAD_KEYS as error:
            raise IncorrectLookupParameters from error
        self._label = listed.describe(keys)
        if "end" in request.GET:
            self._label += f", {form.scope.span}"
        if request.method == "GET":  # On a phone, the filters are below the list.
            messages.info(request, f"From the stats: {self._label}.")

    def has_output(self) -> bool:
        return bool(self._label)

    def expected_parameters(self) -> list[str | None]:
        return PARAMETERS

    def choices(self, changelist: Any) -> Iterator[Any]:
        for label, removed in ("All", PARAMETERS), (self._label, []):
            query = changelist.get_query_string(remove=removed)
            yield {"display": label, "query_string": query, "selected": not removed}

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(pk__in=self._rows.values("pk"))
