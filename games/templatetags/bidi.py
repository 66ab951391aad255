from django import template

from games.bidi import isolate

register = template.Library()
register.filter(isolate)
