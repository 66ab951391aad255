"""Django's JavaScript catalogue for each language as a static file, which phones keep for good."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import BaseStorageFinder
from django.core.files.storage import FileSystemStorage
from django.http import HttpRequest
from django.utils import translation
from django.views.i18n import JavaScriptCatalog

FOLDER = "catalogs"


class CatalogFinder(BaseStorageFinder):
    """Writes the catalogues to the data folder when they are looked for."""

    def __init__(self) -> None:
        self._root = Path(settings.DATA_DIR, "generated")
        super().__init__(FileSystemStorage(self._root))

    def find(self, path: str, *args: Any, **kwargs: Any) -> Any:
        if path.startswith(FOLDER):
            self._write()
        return super().find(path, *args, **kwargs)

    def list(self, ignore_patterns: Iterable[str] | None) -> Iterable[Any]:
        self._write()
        return super().list(ignore_patterns)

    def _write(self) -> None:
        (self._root / FOLDER).mkdir(parents=True, exist_ok=True)
        for code, _ in settings.LANGUAGES:
            with translation.override(code):
                script = JavaScriptCatalog(packages=["speedsite"]).get(HttpRequest())
            (self._root / FOLDER / f"{code}.js").write_bytes(script.content)
