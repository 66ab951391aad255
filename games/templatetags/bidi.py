from django import template

from games.bidi import isolate, untranslated

register = template.Library()
register.filter(isolate)
register.filter(untranslated)
