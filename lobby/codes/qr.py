from functools import lru_cache

import segno
from django.utils.safestring import SafeString, mark_safe


@lru_cache(128)  # A page that shows one is fetched again with each piece of news.
def as_svg(link: str) -> SafeString:
    """On white, which cameras need. segno's own `make` would give a transparent Micro QR."""
    return mark_safe(segno.make_qr(link, error="m").svg_inline(light="#fff", omitsize=True))
