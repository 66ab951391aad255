import re
from datetime import UTC, date, datetime, timedelta
from functools import cache

import pytest
from django.test import Client
from django.utils import timezone

from games import days
from games.models import Match, Series
from games.results import rebuilding, records
from games.rules import time_trial
from games.series import closing, time_trials
from games.table import commands as c
from games.table.results import ClosedBy, TableClosed
from games.table.state import Phase
from lobby.accounts import guests
from lobby.accounts.data.deletion import delete_account
from lobby.accounts.data.export import data_of
from lobby.models import User
from practice.daily import deals, solver
from practice.models import DailyDeal, Run
from tests.site.conftest import PASSWORD, Person, befriend, download, without_name_tags
from tests.support.positions import HandDriven

solve_once = cache(solver.solve)


@pytest.fixture(autouse=True)
def set_day(monkeypatch):
    """Each day's deal is one that the solver is quick with."""
    monkeypatch.setattr(solver, "solve", solve_once)

    def to(number):
        day = date(2027, 1, number)
        monkeypatch.setattr(days, "today", lambda: day)
        DailyDeal.objects.get_or_create(day=day, defaults={"seed": "secret-1"})

    to(10)
    return to


def begin(phone, *commands, **fields):
    """Gives the run, and its table after these commands."""
    run = Run.objects.get(series=phone.post("/play/daily/", fields).url.split("/")[2])
    game = HandDriven.alone(run.deal.seed, opened_at=round(timezone.now().timestamp() * 1000))
    for command in commands:
        game.do(command)
    records.save(run.series_id, game.table.unsaved)
    return run, game


def finish(phone, step_ms=500, *commands, **fields):
    run, game = begin(phone, *commands, **fields)
    for _ in range(2):  # Saving again changes nothing.
        records.save(run.series_id, game.clear(step_ms).table.unsaved)
    return Run.objects.get(pk=run.pk)


def result(phone):
    found = phone.get("/daily/result.json").json()
    return found["first_ms"], found["best_ms"]


def sheet(phone, run):
    return phone.get(f"/t/{run.series_id}/after-run/").text


def test_before_a_finish_there_are_no_times(client):
    expected = {"day": "2027-01-10", "first_ms": None, "best_ms": None}

    assert client.get("/daily/result.json").json() == expected
    begin(client)
    assert client.get("/daily/result.json").json() == expected


@pytest.mark.slow
def test_the_first_attempt_counts_and_later_ones_are_practice(client):
    first, quicker, slower = finish(client, 900), finish(client, 500), finish(client, 700)

    assert result(client) == (first.ms, quicker.ms)
    assert "A new best for today" in sheet(client, quicker)
    assert "data-celebrates" not in sheet(client, first) + sheet(client, slower)
    assert not Match.objects.exists()


def test_everyone_gets_the_same_deal_and_another_the_next_day(mia, leo, client, monkeypatch):
    monkeypatch.setattr(days, "today", lambda: date(2027, 3, 1))
    mine, theirs = begin(mia)[1], begin(leo)[1]
    monkeypatch.setattr(days, "today", lambda: date(2027, 3, 2))

    assert mine.cards == theirs.cards != begin(client)[1].cards


@pytest.mark.parametrize(
    ("zone", "day"), [("Pacific/Auckland", 11), ("UTC", 10), ("Pacific/Honolulu", 10)]
)
def test_the_day_turns_at_midnight_in_the_sites_zone(settings, monkeypatch, zone, day):
    monkeypatch.undo()
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 1, 10, 11, tzinfo=UTC))
    settings.SPEED_TIME_ZONE = zone

    assert days.today() == date(2027, 1, day)


def test_a_button_from_yesterday_does_not_start_todays_first_attempt(mia, leo, set_day):
    finished, (going, _) = finish(mia), begin(leo)
    for path in "/daily/", finished.series.get_absolute_url():
        assert 'name="day" value="2027-01-10"' in mia.get(path).text
    set_day(11)
    form = {"day": "2027-01-10"}

    assert "a new deal." in mia.post("/play/daily/", form, follow=True).text
    assert leo.post("/play/daily/", form).url == going.series.get_absolute_url()
    assert Run.objects.count() == 2
    assert begin(mia, day="2027-01-11")[0].counts


def test_a_run_paused_over_midnight_can_be_finished_and_keeps_the_streak(mia, set_day):
    for day in 6, 7, 8, 9:
        set_day(day)
        finish(mia)
    set_day(10)
    run, game = begin(mia)
    set_day(11)

    page = mia.get("/daily/")
    assert "You can still finish the deal of January 10." in without_name_tags(page)
    assert page.context["streak"] == 4
    assert mia.post("/play/daily/", {"day": "2027-01-11"}).url == run.series.get_absolute_url()
    assert "Its day is over" in mia.get(run.series.get_absolute_url()).text

    records.save(run.series_id, game.clear().table.unsaved)
    assert finish(mia).counts
    assert mia.get("/daily/").context["streak"] == 6


def test_a_run_finished_after_midnight_speaks_of_its_own_day_and_opens_it(mia, leo, set_day):
    befriend(mia, leo)
    finish(leo, 400)
    run, game = begin(mia)
    table = mia.get(run.series.get_absolute_url()).text
    set_day(11)
    records.save(run.series_id, game.clear().table.unsaved)

    said = sheet(mia, run)
    assert ("January 10" in said, "place 2 of 2" in said, "today" in said) == (True, True, False)
    board = mia.get(re.search(r'href="([^"]+)"[^>]*>The board', table)[1])
    assert [each.player for each in board.context["board"]] == [leo.user, mia.user]
    assert "January 10" in board.context["line"]
    assert 'name="ghost"' not in board.text
    assert 'href="/daily/2027-01-10/"' in mia.get(run.get_absolute_url()).text


def test_only_today_and_the_days_that_had_a_deal_have_a_page(client, monkeypatch):
    monkeypatch.setattr(days, "today", lambda: date(2027, 1, 12))

    found = [client.get(f"/daily/2027-01-{day}/").status_code for day in (10, 11, 12, 13)]

    assert found == [200, 404, 200, 404]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("quicker", "level", "slower", "said"),
    [
        (1, 0, 0, "place 2 of 2"),
        (0, 0, 1, "place 1 of 2"),
        (0, 1, 0, "place 1 of 2"),
        (4, 0, 15, "quicker than 75% of 20 players"),
        (4, 5, 10, "quicker than 50% of 20 players"),
        (19, 0, 0, "place 20 of 20"),
    ],
)
def test_a_percentage_counts_only_those_beaten_and_needs_a_crowd(mia, quicker, level, slower, said):
    run = finish(mia)
    for n, gap in enumerate([-1] * quicker + [0] * level + [1] * slower):
        player = User.objects.create(username=f"player{n}")
        series = time_trials.open_table(player.pk)
        player.runs.create(series=series, deal=run.deal, counts=True, ms=run.ms + gap)

    assert said in sheet(mia, run)
    assert said in mia.get("/daily/").text


def test_a_first_attempt_that_was_given_up_says_so_and_how_to_keep_the_streak(mia, set_day):
    run, _ = begin(mia, c.Resign(0))

    page = mia.get("/daily/").text
    assert "Not cleared" in page
    assert all("still counts for your streak" in each for each in (page, sheet(mia, run)))

    finish(mia)
    set_day(11)
    page = mia.get("/daily/")
    assert (page.context["streak"], page.context["recent"]) == (1, [run])
    assert "Not cleared" in page.text


def test_opening_another_table_is_no_way_out_of_the_first(mia):
    run, _ = begin(mia)

    assert mia.post("/play/daily/").url == run.series.get_absolute_url()


@pytest.mark.parametrize("ending", [c.Resign(0), c.Close(by=ClosedBy.IDLE)])
def test_giving_up_or_walking_away_uses_the_attempt(mia, ending):
    begin(mia, ending)

    assert result(mia) == (None, None)
    assert not finish(mia).counts


@pytest.mark.parametrize(
    "commands",
    [
        [c.Lost(frozenset({"lease"})), c.Close(by=ClosedBy.IDLE)],
        [c.Excuse(stalling_too=True), c.Resign(0)],
        [c.Close(by=ClosedBy.STAFF)],
    ],
)
def test_a_fault_of_ours_never_uses_it_up(mia, commands):
    run, _ = begin(mia, *commands)

    assert "use up your first attempt" in sheet(mia, run)
    assert finish(mia).counts


def test_a_run_that_the_store_lost_starts_again_and_is_not_used_up_meanwhile(mia):
    run, _ = begin(mia)

    table = rebuilding.rebuild(run.series_id, now=round(timezone.now().timestamp() * 1000))
    assert (table.phase, table.solo.faulted) == (Phase.WAITING, True)

    records.save(run.series_id, [TableClosed(9, 1_800_000_000_000, ClosedBy.IDLE)])
    assert finish(mia).counts


def test_a_finished_run_is_rebuilt_as_finished(mia):
    run = finish(mia)

    table = rebuilding.rebuild(run.series_id, now=0)

    assert (table.phase, table.rounds[0].ms) == (Phase.OVER, run.ms)


def test_its_table_is_no_game_with_a_former_player(mia):
    run, _ = begin(mia)

    assert closing.close_orders(Series.objects.all()) == {}
    for path in "/", "/history/", "/friends/", "/players/", run.series.get_absolute_url():
        assert "Former player" not in mia.get(path).text
    assert mia.post(f"/t/{run.series_id}/share/").status_code == 404


def test_how_to_play_does_not_speak_of_turns(client):
    page = client.get(begin(client)[0].series.get_absolute_url()).text

    assert "<strong>Be quick!</strong>" in page


def test_the_board_names_friends_and_strangers_are_only_counted(mia, leo, outsider):
    befriend(mia, leo)
    for phone, step_ms in (outsider, 400), (leo, 500), (mia, 600), (Client(), 700):
        finish(phone, step_ms)
    finish(mia, 310)

    page = without_name_tags(mia.get("/daily/"))

    assert re.findall(r"(\d)\. <strong>(\w+)", page) == [("1", "leo"), ("2", "mia")]
    assert "place 3 of 4" in page
    assert "outsider" not in page


def test_play_with_hints_is_kept_apart(mia, leo):
    befriend(mia, leo)
    hinted, plain = finish(mia, 400, c.Hints(0, True)), finish(leo, 900)

    page = without_name_tags(leo.get("/daily/"))

    assert re.findall(r"(\d\. )?<strong>(\w+)", page) == [("1. ", "leo"), ("", "mia")]
    assert "On the whole site" not in page + sheet(mia, hinted)
    finish(leo, 400, c.Hints(0, True))
    assert result(leo) == (plain.ms, plain.ms)


def test_a_streak_runs_until_a_whole_day_is_missed(mia, set_day):
    def streak():
        return mia.get("/daily/").context["streak"]

    for day in 8, 10, 11:
        set_day(day)
        finish(mia)
    assert streak() == 2
    set_day(12)
    assert streak() == 2
    set_day(13)
    assert streak() == 0


def test_a_quickest_first_attempt_is_celebrated(mia, set_day):
    finish(mia, 700)
    set_day(11)

    assert "Your quickest daily deal yet" in sheet(mia, finish(mia, 500))


def test_the_line_to_share_has_the_time_and_the_flips(mia):
    run = finish(mia)

    line = mia.get("/daily/").context["line"]

    seconds = f"{run.ms // 100 / 10}\N{NO-BREAK SPACE}s"
    assert (
        line
        == f"Speed daily deal, January 10 · {seconds} · {run.flips} flips http://testserver/daily/"
    )


def test_the_par_and_its_line_come_only_after_the_first_attempt(mia, client):
    par = "/daily/2027-01-10/par/"
    run, game = begin(mia)
    for phone in mia, client:
        assert phone.get(par).url == "/daily/"

    records.save(run.series_id, game.clear().table.unsaved)

    frames = mia.get(par).context["replay_data"]["frames"]
    assert frames[-1]["left"] == (0, 0)
    assert frames[-1]["flips"] <= game.cards.flips
    assert f"Par: {frames[-1]['flips']} flips" in mia.get("/daily/").text
    assert mia.get("/daily/2027-13-45/par/").status_code == 404


def test_a_search_that_was_cut_short_gives_the_best_found(mia):
    run = finish(mia)
    DailyDeal.objects.update(par=7, par_is_proven=False)

    assert "Best found: 7 flips" in sheet(mia, run)


def test_a_run_is_replayed_only_for_its_player(mia, leo, client):
    befriend(mia, leo)
    path = finish(mia).get_absolute_url()

    assert [phone.get(path).status_code for phone in (mia, leo, client)] == [200, 404, 404]


def test_a_ghost_is_the_pace_of_the_run_on_show_and_none_of_its_cards(mia, leo):
    befriend(mia, leo)
    first, best = finish(leo, 900), finish(leo, 500)

    page = mia.get(mia.post("/play/daily/", {"ghost": leo.user.pk}).url).text

    times = list(map(int, re.search(r'data-ghost="([\d ]+)"', page)[1].split()))
    assert (len(times), times[-1], sorted(times)) == (20, first.ms, times)
    assert len(re.search(r'data-ghost-flips="([\d ]+)"', page)[1].split()) == first.flips
    assert "leo" in page
    own = leo.get(leo.post("/play/daily/", {"ghost": " Me "}).url)
    assert ("Your best" in own.text, own.context["ghost"]) == (True, best)


def test_a_race_that_never_began_leaves_no_ghost_in_a_plain_run(mia):
    finish(mia)
    mia.post("/play/daily/", {"ghost": "me"})

    assert "data-ghost" not in mia.get(mia.post("/play/daily/").url).text


@pytest.mark.parametrize("ghost", ["me", "stranger", "nonsense", "9" * 30])
def test_only_a_finished_run_of_ones_own_or_a_friends_can_be_raced(mia, outsider, ghost):
    finish(outsider)

    response = mia.post(
        "/play/daily/", {"ghost": outsider.user.pk if ghost == "stranger" else ghost}
    )

    assert (response.status_code, "You can race yourself" in response.text) == (400, True)


def test_a_guest_keeps_it_on_signing_up_and_is_not_cleared_away(client):
    run = finish(client)
    User.objects.update(date_joined=timezone.now() - timedelta(days=30))
    records.save(run.series_id, [TableClosed(99, 1_800_000_000_000, ClosedBy.IDLE)])
    assert guests.clear_unused() == 0

    client.post(
        "/accounts/signup/", {"username": "zoe", "password1": PASSWORD, "guest_games": "keep"}
    )

    assert (Run.objects.get().player.username, result(client)) == ("zoe", (run.ms, run.ms))


def test_a_look_as_a_guest_is_the_first_attempt_once_they_sign_in(client, mia):
    as_guest, as_account = finish(client, 900), finish(mia, 500)
    for phone in client, mia:
        begin(phone)

    client.post("/accounts/login/", {"login": "mia", "password": PASSWORD, "guest_games": "keep"})

    assert result(mia) == (as_guest.ms, as_account.ms)
    assert Run.objects.filter(player=mia.user).count() == 4


def test_the_download_has_the_runs_and_deletion_takes_them(mia, leo):
    befriend(mia, leo)
    run = finish(mia)
    racing, _ = begin(leo, ghost=mia.user.pk)
    assert [(each["day"], each["ms"]) for each in data_of(mia.user)["daily_runs"]] == [
        (date(2027, 1, 10), run.ms)
    ]

    delete_account(mia.user)

    assert list(Run.objects.all()) == [racing]
    assert leo.get(racing.series.get_absolute_url()).status_code == 200
    assert rebuilding.rebuild(run.series_id, now=0).phase is Phase.OVER


def test_no_page_gives_the_seed_or_a_card_to_someone_who_has_not_played(mia):
    run, boss = finish(mia), Person("boss", is_staff=True, is_superuser=True)
    deals.with_par(run.deal)
    admin = [f"/admin/practice/{name}/" for name in ("run", "dailydeal")]
    paths = [*admin, f"{admin[0]}{run.pk}/change/", f"{admin[1]}{run.deal_id}/change/", "/daily/"]
    paths += [boss.post("/play/daily/").url, "/accounts/data.json"]

    pages = [download(boss, path) for path in paths]
    for path, pk in zip(admin, (run.pk, run.deal_id), strict=True):
        chosen = {"action": "export_csv", "_selected_action": [pk]}
        pages.append(boss.post(path, chosen).getvalue().decode())

    first_cards = ".{0,20}".join(time_trial.deck("secret-1")[:3])
    assert str(run.ms) in pages[0]
    assert "View on site" not in pages[2]
    assert not any(re.search(f"secret-1|{first_cards}", page, re.DOTALL) for page in pages)
