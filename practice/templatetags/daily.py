from django import template

from practice.daily import wording

register = template.Library()
register.filter("run_time", wording.time)
register.filter("flips", wording.flips)
