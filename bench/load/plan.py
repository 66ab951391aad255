"""The loads, and which of them each scenario needs."""

from collections.abc import Collection
from typing import NamedTuple

ROUND_MOVES = 50
MATCH_MOVES = 270
"""About how many moves the simulated players take."""

SCENARIOS = {
    "cpu": {"cpu"},
    "most": {"most"},
    "live": {"live"},
    "memory": {"live"},
    "scale": {"few", "live"},
    "visits": {"live", "visited"},
    "soak": set(),  # It has a server to itself.
}


class Load(NamedTuple):
    name: str
    tables: int
    rate: int | None
    """Moves a second over all tables. None is as many as the server will take."""
    head_start: int
    """A table that is opened for this load first plays up to this many moves."""
    for_peers: bool = True
    alternates: bool = False
    """All the systems are up and take turns. Delays are measured with one system alone."""

    def __str__(self) -> str:
        pace = f"at {self.rate:,} moves/s" if self.rate else "flat out"
        return f"{self.tables:,} tables {pace}"


def all_loads(tables: int, head_start: int) -> dict[str, Load]:
    """In running order: tables are only ever added, and overload, which widens windows, is last."""
    within_round = min(head_start, ROUND_MOVES)  # Whole matches at every table would take minutes.
    loads = [
        Load("few", tables // 10, tables // 10, head_start, for_peers=False),
        Load("cpu", tables // 5, tables // 5 * 2, head_start, alternates=True),
        Load("live", tables, tables, within_round),
        Load("visited", tables, tables, within_round, for_peers=False),
        Load("most", tables, None, within_round, alternates=True),
    ]
    return {load.name: load for load in loads}


def needed(loads: dict[str, Load], scenarios: Collection[str]) -> list[Load]:
    names = {name for scenario in scenarios for name in SCENARIOS[scenario]}
    return [load for load in loads.values() if load.name in names]
