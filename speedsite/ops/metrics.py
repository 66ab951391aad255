"""`/metrics`, for Prometheus. It reads no database, so it answers when that is down."""

import os

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import REGISTRY, CollectorRegistry, multiprocess
from prometheus_client.exposition import choose_encoder

FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""Where each of `serve`'s workers keeps its figures, so that any of them can give the sum."""


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.SPEED_METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(
        token.strip(), settings.SPEED_METRICS_TOKEN
    ):
        refusal = "Send the header Authorization: Bearer, with SPEED_METRICS_TOKEN.\n"
        return HttpResponse(refusal, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    registry = REGISTRY
    if FOLDER in os.environ:
        multiprocess.MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
    encode, content_type = choose_encoder(request.headers.get("Accept", ""))
    return HttpResponse(encode(registry), content_type)
