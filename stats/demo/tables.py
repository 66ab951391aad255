"""Simulated tables, from the invite to the ratings."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from random import Random

from django.db import transaction

from games.days import day_of
from games.models import Match, Rating, Round, Series
from games.results import ratings
from games.rules.pairs import Pair
from games.rules.score import is_over, leader, tally
from games.rules.time_trial import FLIP_PENALTY_MS
from games.table.bot import MEDIAN_MS
from games.table.results import Ending
from games.table.terms import Level
from lobby.codes import make_code
from lobby.models import Friendship, Invite
from lobby.models.invites import INVITE_LIFE
from practice.models import DailyDeal, Run
from stats.demo.players import ROUND_TRIPS_MS, Player, Population
from stats.demo.rounds import Pool

BETWEEN_ROUNDS = timedelta(seconds=7)
BETWEEN_MATCHES = timedelta(seconds=15)
LAST_ENDINGS = {Ending.PLAYED: 86, Ending.RESIGNED: 5, Ending.CLAIMED: 2, Ending.ABANDONED: 7}
HANDICAP = 3
CLEARED = 0.8
GIVES_UP = 0.4
"""Of those who come only once."""
AWAY_FROM_HOME = 0.5
"""How often a player is on some other link than their usual one."""


@dataclass
class Rows:
    series: list[Series] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    invites: list[Invite] = field(default_factory=list)
    friendships: list[Friendship] = field(default_factory=list)
    to_rate: list[tuple[Match, Pair[int]]] = field(default_factory=list)


class Tables:
    def __init__(self, population: Population, rng: Random) -> None:
        self._population, self._rng, self._pool = population, rng, Pool(rng)
        self._codes = set(Invite.objects.values_list("code", flat=True))
        self._standing: dict[int, Rating] = {}
        self._deals: dict[date, DailyDeal] = {}
        self._have_run: set[tuple[Player, date]] = set()
        self.unsaved = Rows()

    def play(self, at: datetime, matches: int) -> None:
        rng, host = self._rng, self._population.host(at)
        at = max(at, host.busy_until)
        opponent = self._population.opponent(host, at)
        series = Series(
            player_0=host.user,
            created_at=at,
            simulated=True,
            all_six=rng.random() < 0.05,
            decider=rng.random() < 0.15,
        )
        if isinstance(opponent, Level):
            series.bot_level = opponent
        else:
            self._meet(series, host, opponent)
        [last] = rng.choices([*LAST_ENDINGS], [*LAST_ENDINGS.values()])
        if host.has_left(at) and rng.random() < GIVES_UP:
            last = Ending.ABANDONED
        if series.bot_level and last is Ending.CLAIMED:  # Nobody claims against a bot.
            last = Ending.PLAYED
        # Nobody asks for a rematch after walking away.
        self.play_at(series, host, opponent, [*[Ending.PLAYED] * (matches - 1), last])

    def play_at(
        self, series: Series, host: Player, opponent: Player | Level, endings: list[Ending]
    ) -> Match:
        """Gives the last match."""
        at = series.created_at
        links = self._link(host), None if isinstance(opponent, Level) else self._link(opponent)
        for number, ending in enumerate(endings, 1):
            match = Match(series=series, number=number, started_at=at, ending=ending)
            at = self._play_match(match, host, opponent, links) + BETWEEN_MATCHES
        series.closed_at = host.busy_until = at
        if isinstance(opponent, Player):
            opponent.busy_until = at
        self.unsaved.series.append(series)
        return match

    def walk_away(self, at: datetime) -> None:
        """Someone sits down with a bot, and leaves before the deal."""
        user = self._population.passer_by(at)
        self.unsaved.series.append(
            Series(
                player_0=user, bot_level=Level.GENTLE, created_at=at, closed_at=at, simulated=True
            )
        )

    def run_daily_deal(self, at: datetime) -> None:
        """Its time is made up, and it has no log."""
        rng, player = self._rng, self._population.host(at)
        at, flips = max(at, player.busy_until), rng.randint(2, 9)
        ms = round(player.pace * rng.uniform(50, 80)) + flips * FLIP_PENALTY_MS
        player.busy_until = ended_at = at + timedelta(milliseconds=ms)
        if (day := day_of(at)) not in self._deals:
            self._deals[day] = DailyDeal.objects.get_or_create(day=day)[0]
        solo = {"solo": True, "one_match": True, "best_of": 1}
        series = Series(
            player_0=player.user, created_at=at, closed_at=ended_at, simulated=True, **solo
        )
        run = Run(series=series, player=player.user, deal=self._deals[day], created_at=at)
        run.counts, run.started_at, run.ended_at = (player, day) not in self._have_run, at, ended_at
        if rng.random() < CLEARED:
            run.ms, run.flips = ms, flips
        self._have_run.add((player, day))
        self.unsaved.series.append(series)
        self.unsaved.runs.append(run)

    @transaction.atomic
    def save(self) -> int:
        """Gives how many matches that was."""
        rows, self.unsaved = self.unsaved, Rows()
        Series.objects.bulk_create(rows.series)
        Match.objects.bulk_create(rows.matches)
        Round.objects.bulk_create(rows.rounds)
        Run.objects.bulk_create(rows.runs)
        Invite.objects.bulk_create(rows.invites)
        Friendship.objects.bulk_create(rows.friendships)
        ratings.lock()
        Rating.objects.bulk_create(
            rating
            for match, players in rows.to_rate
            for rating in ratings.rate_pair(match.pk, players, match.winner, self._standing)
        )
        return len(rows.matches)

    def _meet(self, series: Series, host: Player, opponent: Player) -> None:
        series.player_1 = opponent.user
        if host.pace * 2 < opponent.pace and self._rng.random() < 0.3:
            series.handicap = HANDICAP
        while self._rng.random() < 0.2:
            self._invite(series, host)  # Nobody came.
        invite = self._invite(series, host)
        invite.accepted_at, invite.accepted_by = series.created_at, opponent.user
        invite.cancelled_at, invite.series_id = None, series.pk
        if opponent in host.friends:
            invite.kind, invite.invitee = Invite.Kind.CHALLENGE, opponent.user
        if self._population.befriend(host, opponent):
            first, second = sorted((host.user.pk, opponent.user.pk))
            self.unsaved.friendships.append(
                Friendship(first_id=first, second_id=second, created_at=series.created_at)
            )

    def _invite(self, series: Series, host: Player) -> Invite:
        """A cancelled one, so that no real player can ever take the seat."""
        while (code := make_code()) in self._codes:
            pass
        self._codes.add(code)
        invite = Invite(
            code=code,
            host=host.user,
            all_six=series.all_six,
            decider=series.decider,
            handicap=series.handicap,
            created_at=series.created_at,
            cancelled_at=series.created_at,
            expires_at=series.created_at + INVITE_LIFE,
        )
        self.unsaved.invites.append(invite)
        return invite

    def _link(self, player: Player) -> int:
        rng = self._rng
        usual = rng.choice(ROUND_TRIPS_MS) if rng.random() < AWAY_FROM_HOME else player.round_trip
        return round(usual * rng.lognormvariate(0, 0.25))

    def _play_match(
        self, match: Match, host: Player, opponent: Player | Level, links: Pair[int | None]
    ) -> datetime:
        """Gives when it ended."""
        rng, series, at = self._rng, match.series, match.started_at
        options, winners = series.options, list[int]()
        stop_after = None if match.ending == Ending.PLAYED else rng.randint(0, 3)
        while len(winners) != stop_after and not is_over(tally(winners), options):
            pace = MEDIAN_MS[opponent] if isinstance(opponent, Level) else opponent.form(rng)
            columns = self._pool.draw((host.form(rng), pace), options.shares)
            at += BETWEEN_ROUNDS + timedelta(milliseconds=columns["duration_ms"])
            winners.append(columns["winner"])
            self.unsaved.rounds.append(
                Round(
                    match=match,
                    number=len(winners),
                    ended_at=at,
                    round_trip_0=links[0],
                    round_trip_1=links[1],
                    **columns,
                )
            )
        match.score_0, match.score_1 = score = tally(winners)
        match.ended_at = at if stop_after is None else at + BETWEEN_MATCHES
        if match.ending == Ending.PLAYED:
            match.winner = leader(score)
        elif match.ending != Ending.ABANDONED:
            match.winner = int(bool(series.bot_level) or score[1] > score[0])
        self.unsaved.matches.append(match)
        if isinstance(opponent, Player) and match.ending != Ending.ABANDONED:
            one, other = host.user, opponent.user
            if not (one.is_guest or other.is_guest or series.handicap or series.uses_aliases):
                self.unsaved.to_rate.append((match, (one.pk, other.pk)))
        return match.ended_at
