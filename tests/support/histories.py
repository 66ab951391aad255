"""Long and varied histories, written in bulk as no server would. The rounds have no logs."""

from datetime import timedelta

from games.models import Match, Round, Series
from games.table.terms import Level

LEVELS = [level.value for level in Level]
ENDINGS = ["played"] * 12 + ["resigned", "claimed", "forfeited", "abandoned"]
MINUTE = timedelta(minutes=1)


def add_history(player, others, matches, start, rng):
    """So many matches of `player`'s, against bots and `others`. Gives when the last one ended."""
    tables, played, rounds = [], [], []
    while len(played) < matches:
        # Some tables open together, and their matches interleave.
        start += MINUTE * rng.choice([0, 3, 30, 30])
        tables.append(series := _series(player, others, start, rng))
        length = 0 if series.solo else rng.choice([0, 1, 1, 2, 3, 4, 6])
        length = min(length, matches - len(played))
        for number in range(1, length + 1):
            played.append(match := _match(series, number, rng))
            if number < length and rng.random() < 0.1:
                _keep_other_terms(match, rng)
            rounds += _rounds(match, rng)
    Series.objects.bulk_create(tables)
    Match.objects.bulk_create(played)
    Round.objects.bulk_create(rounds, batch_size=5_000)
    return start + MINUTE * 40


def _series(player, others, at, rng):
    series = Series(player_0=player, created_at=at, closed_at=at + MINUTE * 40)
    kind = rng.choices(["person", "bot", "room", "solo"], [10, 8, 2, 1])[0]
    if kind == "solo":
        series.solo = True
    elif kind == "bot":
        series.bot_level = rng.choice(LEVELS)
    else:
        series.player_0, series.player_1 = rng.sample([player, rng.choice(others)], 2)
    if kind == "room":
        series.uses_aliases = series.absence_forfeits = True
        series.alias_0, series.alias_1 = "Fox", "Owl"
    series.handicap = rng.choice([0, 0, 0, 0, 3])
    series.jokers, series.best_of = rng.random() < 0.1, rng.choice([6] * 9 + [3])
    return series


def _match(series, number, rng):
    ending, started = rng.choice(ENDINGS), series.created_at + MINUTE * 5 * (number - 1)
    winners = {"abandoned": [None], "played": [0, 0, 0, 1, 1, 1, None]}.get(ending, [0, 1])
    return Match(
        series=series,
        number=number,
        started_at=started,
        ended_at=started + MINUTE * 4,
        ending=ending,
        winner=rng.choice(winners),
    )


def _keep_other_terms(match, rng):
    """As a rematch on other terms leaves it."""
    match.own_best_of, match.own_same_rank, match.own_jokers = 6, rng.random() < 0.5, False
    match.own_all_six = match.own_decider = False
    match.own_handicap = rng.choice([0, -2])
    match.own_bot_level = match.series.bot_level and rng.choice(LEVELS)


def _rounds(match, rng):
    winners = [rng.randrange(2) for _ in range(0 if match.ending == "forfeited" else 2)]
    match.score_0, match.score_1 = winners.count(0), winners.count(1)
    for number, winner in enumerate(winners, 1):
        races, left = rng.randrange(4), rng.randint(1, 12)
        yield Round(
            match=match,
            number=number,
            ended_at=match.started_at + MINUTE * number,
            winner=winner,
            won_by="claim" if rng.random() < 0.05 else "cards",
            duration_ms=rng.randrange(20, 90) * 1_000,
            flips=1,
            left_0=left * winner,
            left_1=left * (1 - winner),
            races=races,
            races_won_0=rng.randint(0, races),
            reaction_0=rng.choice([None, *range(600, 1_500, 50)]),
            reaction_1=rng.choice([None, *range(600, 1_500, 50)]),
            hinted_0=rng.random() < 0.1,
            hinted_1=rng.random() < 0.1,
            log={},
            timed_as_shown=True,
        )
