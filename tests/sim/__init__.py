"""Benchmarks run the simulator outside pytest, and `realtime.process` imports Django's models."""

import django
from django.conf import settings

if not settings.configured:
    settings.configure(
        INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions")]
    )
    django.setup()
