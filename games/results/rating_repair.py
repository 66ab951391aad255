"""Finishes working out ratings again, if the process that voided a match could not."""

from games.results.ratings import Repair
from realtime import db


async def repair_ratings() -> None:
    work = Repair()
    while await db.write(work.step):  # A step at a time, so that results are saved in between.
        pass
