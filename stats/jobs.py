"""Summarises in the background, so that the dashboard finds little left to do."""

from realtime import db
from stats import day_cache
from stats.days import ONE_DAY, Span, all_time


async def summarise_past_days() -> None:
    first, today = all_time()
    for batch in await db.read(day_cache.stale_batches, Span(first, today - ONE_DAY)):
        await db.write(day_cache.store, await db.read(day_cache.summarise, batch))
