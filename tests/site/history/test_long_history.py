"""Stored totals give what the matches themselves do, whatever happens, and at a fixed cost."""

import itertools
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import median

import pytest
from django.db import OperationalError, connection

from games.history import even_up, listing, opponents, profiles, stored_totals, totals
from games.models import Match, PlayerSummary, Round, Series
from games.names import FORMER
from games.results import ratings, records
from games.rules.ruleset import STANDARD
from games.table import commands as c
from lobby.accounts.data.deletion import delete_account
from lobby.models import User
from lobby.moderation.known_players import RECENT_TABLES
from tests.site.conftest import PASSWORD, Person, befriend, played
from tests.support.histories import add_history
from tests.support.positions import HandDriven

pytestmark = [pytest.mark.slow, pytest.mark.postgresql]

START = datetime(2020, 1, 1, tzinfo=UTC)
RESULTS = ["", "won", "lost", "drawn", "unfinished"]
ROWS_READ = """
    SELECT SUM(seq_tup_read + idx_tup_fetch)::int FROM pg_stat_xact_user_tables
    WHERE relname LIKE 'games%'
"""


class Past:
    """Mia's history, which a test can lengthen."""

    def __init__(self, mia, leo):
        self.mia, self.rng, self.until = mia.user, Random(1), START
        self.others = [leo.user, User.objects.create_user("ann"), User.objects.create_user("bo")]

    def add(self, matches):
        self.until = add_history(self.mia, self.others, matches, self.until, self.rng)


@pytest.fixture
def past(mia, leo):
    return Past(mia, leo)


@pytest.fixture
def summed(past, monkeypatch):
    """With a stored summary, and limits that a short history reaches."""
    monkeypatch.setattr(totals, "LATEST_KEPT", totals.TREND_MATCHES)
    past.add(250)
    for user in (past.mia, *past.others):
        stored_totals.totals_of(user.pk)
    assert PlayerSummary.objects.count() == 4
    return past


def record(sides):
    outcomes = Counter(side.outcome for side in sides)
    return outcomes["Won"], outcomes["Lost"], outcomes["Draw"]


def grouped(sides, key):
    groups = defaultdict(list)
    for side in sides:
        groups[key(side)].append(side)
    return groups


def who(side):
    series = side.match.series
    person = (series.player_1_id, series.player_0_id)[side.seat]
    return None if series.uses_aliases else side.match.bot_level or person or FORMER


def fastest(sides):
    won = [
        profiles.FastestRound(each.duration_ms, each.match_id, each.number)
        for side in sides
        for each in side.match.rounds.all()
        if (each.winner, each.won_by, side.match.options.handicap) == (side.seat, "cards", 0)
        and not each.hinted[side.seat]
    ]
    return min(won, default=None)


def plain_figures(sides):
    rounds = [(each, side) for side in sides for each in side.match.rounds.all()]
    unaided = [(each, side) for each, side in rounds if not each.hinted[side.seat]]
    standard = [side for side in sides if side.match.options.rules == STANDARD]
    times = defaultdict(list)
    for each, side in unaided:
        if ms := (each.reaction_0, each.reaction_1)[side.seat]:
            times[side].append(ms)
    return profiles.Figures(
        results=[{"Won": True, "Lost": False, "Draw": None}[side.outcome] for side in sides],
        by_opponent={key: record(group) for key, group in grouped(sides, who).items()},
        fastest=fastest(standard),
        races_won=sum(each.races_won[side.seat] for each, side in rounds),
        races=sum(each.races for each, _ in rounds),
        reactions=[median(times[side]) for side in standard[-30:] if times[side]],
        hinted_rounds=len(rounds) - len(unaided),
    )


def assert_true_to_the_matches(user):
    matches = listing.matches_of(user.pk).counted().order_by("ended_at", "pk")
    sides = [listing.side_of(match, user.pk) for match in matches]

    skilled = [side for side in sides if not side.match.is_walkover]
    people, bots, variants = profiles.of(user.pk)
    by_bot = grouped(skilled, lambda side: bool(side.match.bot_level))
    assert (people, bots) == (plain_figures(by_bot[False]), plain_figures(by_bot[True]))
    by_rules = grouped(skilled, lambda side: (side.match.options.rules, bool(side.match.bot_level)))
    assert set(variants) == {
        (*key, record(group), fastest(group))
        for key, group in by_rules.items()
        if key[0] != STANDARD
    }
    lengths = [variant.record.matches for variant in variants]
    assert lengths == sorted(lengths, reverse=True)

    expected = {key: record(group) for key, group in grouped(sides, who).items() if key}
    assert opponents.records(user.pk) == expected

    assert_lists_the_matches(user)


def assert_lists_the_matches(user):
    matches = listing.matches_of(user.pk).order_by("-series__created_at", "series", "-number")
    sides = [listing.side_of(match, user.pk) for match in matches]
    found = stored_totals.totals_of(user.pk)
    people = {who(side) for side in sides if not side.match.bot_level} - {None}
    assert found.opponent_ids == people - {FORMER}

    filters = {
        (None, ""): sides,
        (None, "people"): [side for side in sides if not side.match.bot_level],
        (None, "bots"): [side for side in sides if side.match.bot_level],
        (None, "gentle"): [side for side in sides if side.match.bot_level == "gentle"],
    } | {(pk, ""): [side for side in sides if who(side) == pk] for pk in people}
    for ((opponent_id, against), theirs), result in itertools.product(filters.items(), RESULTS):
        ids = [side.match.pk for side in theirs if result in ("", result_of(side))]
        assert listing.find(found, opponent_id=opponent_id, result=result, against=against) == ids


def result_of(side):
    if side.match.ending in ("", "abandoned"):
        return "unfinished"
    return {"Draw": "drawn"}.get(side.outcome, side.outcome.lower())


def test_a_history_is_told_truly_as_it_grows(past, monkeypatch):
    monkeypatch.setattr(totals, "LATEST_KEPT", totals.TREND_MATCHES)
    for matches in (5, 60, 3, 150, 10):
        past.add(matches)
        assert_true_to_the_matches(past.mia)
    assert_true_to_the_matches(past.others[0])


def test_a_void_is_noticed(summed):
    fastest = profiles.of(summed.mia.pk).people.fastest
    ratings.void(Match.objects.get(pk=fastest.match_id))
    ratings.void(Match.objects.filter(ending="abandoned").first())

    assert_true_to_the_matches(summed.mia)


def test_an_opponents_deletion_is_noticed_and_takes_their_summary(summed):
    delete_account(summed.others[0])

    assert PlayerSummary.objects.count() == 3
    assert_true_to_the_matches(summed.mia)


def test_a_guests_merge_is_noticed_by_all_three(summed, mia):
    guest, ann = Person("guest", is_guest=True), summed.others[1]
    add_history(guest.user, [ann, mia.user], 150, START + timedelta(days=1), Random(2))
    for user in (guest.user, ann, mia.user):
        stored_totals.totals_of(user.pk)

    guest.post("/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"})

    assert not Series.objects.played_by(guest.user.pk).played_by(ann.pk).exists()
    for user in (mia.user, ann, guest.user):
        assert_true_to_the_matches(user)


@pytest.mark.parametrize("matches", [3, 80])
def test_matches_written_late_take_their_place(summed, matches):
    add_history(summed.mia, summed.others, matches, START, Random(3))

    assert_true_to_the_matches(summed.mia)


def test_an_open_table_is_followed_until_it_closes(summed, mia, leo):
    series, game = played(mia, leo, 0)
    assert_true_to_the_matches(mia.user)

    summed.until = series.created_at
    summed.add(60)
    assert_true_to_the_matches(mia.user)

    game.win_rounds(0, 0, 0).do(c.Close())
    records.save(series.pk, game.table.unsaved)

    assert_true_to_the_matches(mia.user)
    assert PlayerSummary.objects.get(player=mia.user).until > series.created_at


def test_a_record_saved_after_its_table_closed_is_noticed(summed, mia, leo):
    series = Series.objects.create(
        player_0=mia.user, player_1=leo.user, created_at=START, closed_at=START
    )
    summed.add(40)
    stored_totals.totals_of(mia.user.pk)
    assert PlayerSummary.objects.get(player=mia.user).until > series.created_at

    records.save(series.pk, HandDriven.playing().win_rounds(0, 0, 0, 0).table.unsaved)

    assert_true_to_the_matches(mia.user)


@pytest.mark.parametrize("lost", ["deleted", "of another version"])
def test_a_summary_is_made_again(summed, lost):
    if lost == "deleted":
        PlayerSummary.objects.all().delete()
    else:
        PlayerSummary.objects.update(version=stored_totals.VERSION + 1, totals=b"unknown")

    assert_true_to_the_matches(summed.mia)
    assert PlayerSummary.objects.get(player=summed.mia).version == stored_totals.VERSION


@pytest.mark.parametrize("matches", [5, 60])
def test_series_that_another_request_stores_meanwhile_count_once(summed, monkeypatch, matches):
    summed.add(matches)
    load = stored_totals._load

    def overtaken(user_id):
        monkeypatch.setattr(stored_totals, "_load", load)
        summary = load(user_id)
        stored_totals._extend(user_id, summed.until)
        return summary

    monkeypatch.setattr(stored_totals, "_load", overtaken)

    assert_true_to_the_matches(summed.mia)


def test_a_summary_that_cannot_be_stored_spoils_no_page(summed, monkeypatch):
    def disk_full(*args, **kwargs):
        raise OperationalError("database or disk is full")

    summed.add(60)
    with monkeypatch.context() as patch:
        patch.setattr(PlayerSummary, "save", disk_full)
        assert_true_to_the_matches(summed.mia)

    assert_true_to_the_matches(summed.mia)


@pytest.mark.parametrize("recent_tables", [2, even_up.RECENT_TABLES])
def test_even_it_up_reads_the_latest_rounds_however_far_back(past, monkeypatch, recent_tables):
    past.others = past.others[:1]
    past.add(300)
    pair = past.mia.pk, past.others[0].pk
    monkeypatch.setattr(even_up, "RECENT_TABLES", 1_000)
    from_all = even_up._finishes(*pair)

    monkeypatch.setattr(even_up, "RECENT_TABLES", recent_tables)

    assert even_up._finishes(*pair) == from_all != []


def steps(person, path):
    """The instructions that SQLite runs for a page."""
    counter = itertools.count()
    connection.connection.set_progress_handler(lambda: next(counter) < 0, 1)
    try:
        assert person.get(path).status_code == 200
    finally:
        connection.connection.set_progress_handler(None, 1)
    return next(counter)


def rows_read(person, path):
    """The live rows of games that PostgreSQL reads for a page."""
    with connection.cursor() as cursor:
        [before] = cursor.execute(ROWS_READ).fetchone()
        assert person.get(path).status_code == 200
        [after] = cursor.execute(ROWS_READ).fetchone()
    return after - before


def analyze():
    """As autovacuum would, if it could see a test's rows."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
            # Tables this small are cheap to read whole, in any order or by their keys.
            cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_mergejoin = off")
            cursor.execute("SET LOCAL random_page_cost = 1")


def test_no_everyday_page_reads_more_of_a_longer_history(past, mia, leo):
    if connection.vendor == "postgresql":
        # The dead rows of earlier tests would change the plans.
        connection.cursor().execute("TRUNCATE games_series CASCADE")
    befriend(mia, leo)
    past.add(1_000)
    # The latest matches stay the same, and the history grows at its far end.
    series, _ = played(mia, leo, 0, 0, 0, 0)
    paths = ["/", "/alerts/", "/friends/", "/players/", "/profile/", "/history/opponents/"]
    paths += [f"/t/{series.pk}/after/?match=1", series.matches.get().get_absolute_url()]
    paths += [f"/history/?result={result}" for result in RESULTS]
    paths += [f"/history/?against={against}" for against in ("people", "bots", "gentle")]
    paths += ["/history/?opponent=leo", "/history/?opponent=leo&result=lost", "/history/?page=40"]

    def costs():
        analyze()
        mia.get("/profile/")  # It stores the summaries.
        analyze()
        cost = steps if connection.vendor == "sqlite" else rows_read
        return {path: cost(mia, path) for path in paths}

    short = costs()
    add_history(mia.user, past.others, 3_000, START - timedelta(days=365), Random(4))
    long = costs()

    assert Round.objects.count() > 7_000
    # The shorter history does not quite fill each list of recent tables.
    limits = {path: short[path] * 1.1 + RECENT_TABLES for path in paths}
    assert not [(path, short[path], long[path]) for path in paths if long[path] > limits[path]]
