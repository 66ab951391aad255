"""Summarises in the background, so that a page finds little left to do."""

from realtime import db
from stats.summaries import day_cache


async def summarise() -> None:
    for batch in await db.read(day_cache.stale_batches):
        if await db.read(day_cache.is_stale, batch):
            await db.write(day_cache.store, await db.read(day_cache.summarise, batch))
