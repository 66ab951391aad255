"""The rounds that a real server dealt, for the report of a test that failed.

It runs in the site's own `shell`. `games.rules.log.replay` plays a log again, card for card.
"""

import asyncio
import json
from contextlib import aclosing
from datetime import UTC, datetime

import msgspec
from django.conf import settings

from games.live import codec
from games.live.stores.choice import open_store
from games.models import Round, Series


def print_logs(since):
    """Of every table that was opened after that Unix time."""
    tables = Series.objects.filter(created_at__gte=datetime.fromtimestamp(since, UTC))
    for saved in Round.objects.filter(match__series__in=tables).order_by("pk"):
        name = f"Table {saved.match.series_id}, match {saved.match.number}, round {saved.number}"
        print(f"{name}: {json.dumps(saved.log, separators=(',', ':'))}")
    asyncio.run(_print_in_play([str(table.pk) for table in tables]))


async def _print_in_play(table_ids):
    async with aclosing(open_store(settings.REDIS_URL)) as store:
        for table_id in table_ids:
            if (stored := await store.load(table_id)) and (deal := codec.decode(stored.data).deal):
                print(f"Table {table_id}, in play: {msgspec.json.encode(deal.log).decode()}")
