from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.translation import get_language

from speedsite.languages.catalogs import FOLDER

register = template.Library()


@register.simple_tag
def catalog_url() -> str:
    return static(f"{FOLDER}/{get_language()}.js")


@register.simple_tag
def languages() -> list[tuple[str, str]]:
    """Each by its own name. Django's tag would translate the names."""
    return list(settings.LANGUAGES)
