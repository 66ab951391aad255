"""The date in the site's time zone. Times are stored in UTC."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils import timezone


def site_zone() -> ZoneInfo:
    return ZoneInfo(settings.SPEED_TIME_ZONE)


def day_of(moment: datetime) -> date:
    return timezone.localdate(moment, site_zone())


def today() -> date:
    return day_of(timezone.now())
