"""What a player's latest rounds say of their reactions. See docs/developing/methods.md."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain
from statistics import median
from typing import NamedTuple, TypeAlias

from games.rules.cards import RANKS
from games.rules.reactions import Situation, Timing
from games.table.reflexes import Reflexes
from practice.coach.comparison import Comparison, against_the_rest

ROUNDS_READ = 60
MIN_CARDS = 200
MIN_FOR_A_MEDIAN = 8
MIN_RATIO = 1.2
"""A smaller difference may be real, but is not worth a child's worry."""
MIN_Z = 2.5
MIN_Z_FOR_ONE_RANK = 3.1
"""Higher, because thirteen ranks are thirteen chances of a fluke."""
RUN_SHARE = 0.7
"""A card in a run can be planned, so it is held to this share of the time for any other."""
MIN_TREND = 0.05


class Weakness(StrEnum):
    ACE_AND_KING = "ace_and_king"
    RANK = "rank"
    FLIP = "flip"
    RUN = "run"


class Finding(NamedTuple):
    weakness: Weakness
    rank: str = ""


Candidate: TypeAlias = tuple[Finding, Comparison, float]
"""With the least z that would make it a finding."""


class Report(NamedTuple):
    """Times are medians in ms, and None where too few cards were played."""

    cards: int
    by_situation: dict[Situation, float | None]
    by_rank: dict[str, float | None]
    finding: Finding | None
    change: float | None
    """The later half's median less the earlier half's, if the difference is significant."""


def report(timings: Sequence[Timing]) -> Report | None:
    """`timings` are oldest first. None until there are enough."""
    if len(timings) < MIN_CARDS:
        return None
    by_situation = {each: sorted(_times(timings, each)) for each in Situation}
    normalised = _normalised(timings, by_situation)
    by_rank = defaultdict(list)
    for timing, ms in zip(timings, normalised, strict=True):
        by_rank[timing.rank].append(ms)
    candidates = chain(_situations(by_situation), _cards(timings, normalised, by_rank))
    findings = [
        (found.z, finding)
        for finding, found, min_z in candidates
        if found.ratio >= MIN_RATIO and found.z >= min_z  # The ratio is far quicker to find.
    ]
    return Report(
        cards=len(timings),
        by_situation={each: _median(times) for each, times in by_situation.items()},
        by_rank={rank: _median(by_rank[rank]) for rank in RANKS},
        finding=max(findings)[1] if findings else None,
        change=_change(normalised),
    )


def reflexes(timings: Sequence[Timing]) -> Reflexes | None:
    """For a bot that plays at this pace. None until there is enough play for a report."""
    fresh = _times(timings, Situation.FLIP, Situation.OTHER)
    if len(timings) < MIN_CARDS or not fresh:
        return None
    runs = _times(timings, Situation.RUN)
    return Reflexes.of(fresh, runs if len(runs) >= MIN_FOR_A_MEDIAN else fresh)


def _situations(times: dict[Situation, list[int]]) -> Iterator[Candidate]:
    other = times[Situation.OTHER]
    planned = [ms * RUN_SHARE for ms in other]
    yield Finding(Weakness.FLIP), Comparison(times[Situation.FLIP], other), MIN_Z
    yield Finding(Weakness.RUN), Comparison(times[Situation.RUN], planned), MIN_Z


def _cards(
    timings: Sequence[Timing], normalised: Sequence[float], by_rank: dict[str, list[float]]
) -> Iterator[Candidate]:
    in_order = sorted(normalised)
    # Some are slow with both cards, and some only in putting one on the other.
    ends = Finding(Weakness.ACE_AND_KING)
    yield ends, against_the_rest(by_rank["A"] + by_rank["K"], in_order), MIN_Z
    pairs = zip(timings, normalised, strict=True)
    across = [ms for timing, ms in pairs if timing.rank + timing.on in ("AK", "KA")]
    yield ends, against_the_rest(across, in_order), MIN_Z
    for rank in RANKS:
        finding = ends if rank in "AK" else Finding(Weakness.RANK, rank)
        yield finding, against_the_rest(by_rank[rank], in_order), MIN_Z_FOR_ONE_RANK


def _normalised(timings: Sequence[Timing], times: dict[Situation, list[int]]) -> list[float]:
    """Scaled so that each situation has the same median. Some ranks come up in more runs."""
    usual = median(chain(*times.values()))
    own = {each: median(times[each] or [0]) or 1 for each in Situation}
    return [timing.ms * usual / own[timing.situation] for timing in timings]


def _change(times: Sequence[float]) -> float | None:
    earlier, later = times[: len(times) // 2], times[len(times) // 2 :]
    found = Comparison(later, earlier)
    is_real = abs(found.ratio - 1) >= MIN_TREND and abs(found.z) >= MIN_Z
    return median(later) - median(earlier) if is_real else None


def _times(timings: Iterable[Timing], *situations: Situation) -> list[int]:
    return [timing.ms for timing in timings if timing.situation in situations]


def _median(times: Sequence[float]) -> float | None:
    return median(times) if len(times) >= MIN_FOR_A_MEDIAN else None
