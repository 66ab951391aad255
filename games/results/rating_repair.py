"""Finishes putting ratings right, if the process that voided a match could not."""

from games.results.ratings import Repair
from realtime import db
from realtime.process import Process

REPAIR_S = 60


def start(process: Process) -> None:
    process.jobs.once_per_site("repair ratings", REPAIR_S, repair_ratings)


async def repair_ratings() -> None:
    work = Repair()
    while await db.write(work.step):  # A step at a time, so that results are saved in between.
        pass
