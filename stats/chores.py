"""Summarises in the background, so that the dashboard finds little left to do."""

from games.live import database
from games.live.arbiter import Arbiter, every
from stats import summaries
from stats.days import ONE_DAY, Span, all_time

SUMMARISE_S = 3_600


def start(arbiter: Arbiter) -> None:
    arbiter.node.tasks.start(every(SUMMARISE_S, summarise_past_days))


async def summarise_past_days() -> None:
    first, today = all_time()
    for batch in await database.read(summaries.stale_batches, Span(first, today - ONE_DAY)):
        await database.write(summaries.store, await database.read(summaries.summarise, batch))
