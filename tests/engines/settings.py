"""The site's own settings, with the pseudo-language."""

from speedsite.settings import *  # noqa: F403
from speedsite.settings import DATA_DIR, LANGUAGES, LOCALE_PATHS

LANGUAGES = [*LANGUAGES, ("he-xb", "Pseudo")]
LOCALE_PATHS = [*LOCALE_PATHS, DATA_DIR / "locale"]
