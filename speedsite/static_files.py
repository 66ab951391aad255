"""Serves this release's static files, and the hashed ones of any other in the data folder."""

import asyncio
import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from servestatic import ServeStatic
from servestatic.middleware import ServeStaticMiddleware

_HASHED = r"\.[0-9a-f]{12}\.[\w.]+$"


class StaticFilesMiddleware(ServeStaticMiddleware):  # type: ignore[misc]
    async def __call__(self, request: HttpRequest) -> Any:
        url = request.path_info
        is_missing = url.startswith(self.static_prefix) and url not in self.files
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
