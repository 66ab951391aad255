from argparse import ArgumentTypeError
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from lobby.models import User
from stats.demo import site
from stats.summaries import day_cache

USUAL_MATCHES = 1_000
MAX_MATCHES = 1_000_000


def match_count(typed: str) -> int:
    try:
        count = int(typed.replace(",", ""))
    except ValueError:
        count = 0
    if not 1 <= count <= MAX_MATCHES:
        raise ArgumentTypeError(f"must be a whole number from 1 to {MAX_MATCHES:,}, not {typed!r}")
    return count


class Command(BaseCommand):
    help = "Adds simulated players and their matches, or removes them all."

    def add_arguments(self, parser: CommandParser) -> None:
        job = parser.add_mutually_exclusive_group()
        job.add_argument(
            "--matches",
            type=match_count,
            metavar="N",
            help=f"How many matches to add. Default: {USUAL_MATCHES:,}.",
        )
        job.add_argument(
            "--remove", action="store_true", help="Remove every simulated player and match."
        )
        parser.add_argument("--seed", type=int, help="The same seed plays the same matches.")

    def handle(self, *args: Any, **options: Any) -> None:
        self._quiet = options["verbosity"] == 0
        players = User.objects.filter(is_simulated=True)
        before = players.count()
        if options["remove"]:
            if options["seed"] is not None:
                raise CommandError("--remove takes every simulated player, whatever the --seed.")
            matches = self._follow("Removing", site.remove(), site.simulated_matches())
            done = f"Simulated matches removed: {matches:,}. Players: {before:,}."
        else:
            wanted = options["matches"] or USUAL_MATCHES
            matches = self._follow("Playing", site.fill(wanted, Random(options["seed"])), wanted)
            done = (
                f"Simulated matches added: {matches:,}. Players: {players.count() - before:,}.\n"
                "See them at /admin/stats/?simulated=on\n"
                "To take them away: speedsite demo_data --remove"
            )
        self._summarise()
        self.stdout.write(done)

    def _summarise(self) -> None:
        batches = day_cache.stale_batches()

        def steps() -> Iterator[int]:
            for batch in batches:
                day_cache.store(day_cache.summarise(batch))
                yield len(batch)

        self._follow("Summarising", steps(), sum(map(len, batches)), unit=" days")

    def _follow(self, doing: str, steps: Iterable[int], total: int, unit: str = " matches") -> int:
        done = 0
        with tqdm(desc=doing, total=total, unit=unit, disable=self._quiet or not total) as bar:
            for step in steps:
                bar.update(step)
                done += step
        return done
