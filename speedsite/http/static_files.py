"""Serves this release's static files, and the hashed ones of any other in the data folder."""

import asyncio
import re
from collections.abc import Callable
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from servestatic import ServeStatic
from servestatic.middleware import ServeStaticMiddleware

_HASHED = r"\.[0-9a-f]{12}\.[\w.]+$"


class StaticFilesMiddleware:
    """ServeStatic's is asynchronous, so a page that went through it would change threads twice."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response
        self._files = _Files(sync_to_async(get_response))

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(self._files.static_prefix):
            return self._get_response(request)
        response: HttpResponseBase = async_to_sync(self._files)(request)
        return response


class _Files(ServeStaticMiddleware):  # type: ignore[misc]
    async def __call__(self, request: HttpRequest) -> Any:
        url = request.path_info
        is_missing = url not in self.files
        if is_missing and (file := await asyncio.to_thread(self._find_in_other_sets, url)):
            return await self.aserve(file, request)
        return await super().__call__(request)

    def _find_in_other_sets(self, url: str) -> Any:
        """They are listed each time, because a later release may have started since this one."""
        if not re.search(_HASHED, url):
            return None
        sets = ServeStatic(None, autorefresh=True, immutable_file_test=_HASHED)
        for folder in settings.SPEED_STATIC_SETS.glob("[0-9a-f]*/"):
            sets.add_files(folder, prefix=self.static_prefix)
        try:
            return sets.find_file(url)
        except (OSError, ValueError):  # No file can have that name.
            return None
