"""The pair's record as it stands at a table: what SQL had, and the matches ended here since."""

from games.history.pair_record import SavedRecord
from games.names import TWIN
from games.table.results import Ending, MatchEnded, MatchResult
from games.table.state import Table
from games.table.view import PairRecord


class RunningRecord:
    def __init__(self, saved: SavedRecord | None) -> None:
        self.saved = saved
        self._ended: dict[int, tuple[str, int | None]] = {}
        """The level and the winner, by the match's number."""

    def at(self, table: Table) -> PairRecord | None:
        """Against a bot, it is the record against the level that has the seat now."""
        if self.saved is None:
            return None
        opponent = table.seats[1]
        level = TWIN if opponent.reflexes else opponent.bot or ""
        for number, result in _results(table):
            if result.how is not Ending.ABANDONED:
                self._ended.setdefault(number, (level, result.winner))
        matches = self.saved.matches.copy()
        matches.update(end for number, end in self._ended.items() if number > self.saved.last_match)
        return matches[level, 0], matches[level, 1], matches[level, None]


def _results(table: Table) -> list[tuple[int, MatchResult]]:
    unsaved = [(each.match, each.result) for each in table.unsaved if isinstance(each, MatchEnded)]
    return [*unsaved, (table.match, table.result)] if table.result else unsaved
