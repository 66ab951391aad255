"""The site's own settings, with the pseudo-language and the pages of `drawn`."""

from speedsite.settings import *  # noqa: F403
from speedsite.settings import DATA_DIR, LANGUAGES, LOCALE_PATHS

SPEED_LOOPBACK_ONLY = False  # Or no page would move to the .local name.
ROOT_URLCONF = "tests.engines.drawn"
LANGUAGES = [*LANGUAGES, ("he-xb", "Pseudo")]
LOCALE_PATHS = [*LOCALE_PATHS, DATA_DIR / "locale"]
