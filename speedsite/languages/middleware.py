from datetime import UTC

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.locale import LocaleMiddleware
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers

from games.days import site_zone

# The staff's own pages are not translated, so Django's part of them stays English too.
ALWAYS_ENGLISH = ("/admin/", "/static/")


class LanguageMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        # Staff read times in the zone of the stats' days. A player's page gets UTC, and its script
        # shows that in the reader's own.
        timezone.activate(site_zone() if request.path.startswith("/admin/") else UTC)
        if request.path.startswith(ALWAYS_ENGLISH):
            translation.activate(settings.LANGUAGE_CODE)
        else:
            super().process_request(request)

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if request.path.startswith(ALWAYS_ENGLISH):
            return response
        patch_vary_headers(response, ["Cookie"])  # The picker's choice.
        return super().process_response(request, response)
