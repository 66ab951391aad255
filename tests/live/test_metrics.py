import asyncio
import os
import signal

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.faults import sqlite_locked
from tests.support.players import eventually

TOKEN = "a long secret"


def scrape(site):
    """Each time on a new connection, which any worker may take."""
    response = httpx.get(
        f"{site.url}/metrics",
        headers={"Authorization": f"Bearer {TOKEN}"},
        trust_env=False,
        timeout=60,
    )
    families = text_string_to_metric_families(response.raise_for_status().text)
    samples = (sample for family in families for sample in family.samples)
    return {
        each.labels.get("kind", each.name): each.value
        for each in samples
        if "le" not in each.labels
    }


async def shows(site, **figures):
    try:
        await eventually(lambda: figures.items() <= scrape(site).items(), str(figures))
    except TimeoutError as error:
        error.add_note(f"It shows {scrape(site)}")
        raise


def test_with_no_token_there_is_no_page(site):
    for headers in {}, {"Authorization": "Bearer"}:
        assert httpx.get(f"{site.url}/metrics", headers=headers, trust_env=False).status_code == 404


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("header", "status"),
    [
        (f"Bearer {TOKEN}", 200),
        (f"bearer  {TOKEN} ", 200),
        ("Bearer é", 401),
        (TOKEN, 401),
        ("", 401),
    ],
)
def test_only_the_token_opens_it(client, settings, header, status):
    settings.SPEED_METRICS_TOKEN = TOKEN

    response = client.get("/metrics", headers={"Authorization": header})

    assert (response.status_code, "speed_taps_total" in response.text) == (status, status == 200)


async def test_any_worker_gives_the_sum_and_a_killed_one_leaves_only_its_counts(
    start_site, start_game
):
    site = start_site("--workers", 2, SPEED_METRICS_TOKEN=TOKEN)
    games = [await start_game(site) for _ in range(4)]
    for game in games:
        await game.flip()

    await shows(
        site, speed_tables=4, player=8, speed_taps_total=8, speed_due_to_shown_seconds_count=8
    )
    assert {scrape(site)["speed_taps_total"] for _ in range(10)} == {8}

    killed = set(site.worker_pids)
    for pid in killed:
        os.kill(pid, signal.SIGKILL)
    await eventually(lambda: len({*site.worker_pids} - killed) == 2)
    await shows(site, speed_tables=0, player=0, speed_taps_total=8)


async def test_it_shows_races_stalls_and_results_that_wait_for_the_database(start_site, start_game):
    site = start_site(SPEED_METRICS_TOKEN=TOKEN)
    game = await start_game(site)
    moves = await game.find_race()
    (worker,), stalled = site.worker_pids, scrape(site)["speed_loop_stall_seconds_sum"]

    os.kill(worker, signal.SIGSTOP)
    for player, move in zip(game.players, moves, strict=True):
        await player.play(*move)
    await asyncio.sleep(0.3)  # The stall itself.
    os.kill(worker, signal.SIGCONT)

    await shows(site, speed_races_total=1)
    assert scrape(site)["speed_loop_stall_seconds_sum"] > stalled + 0.2
    await game.agree()
    await eventually(lambda: site.sql("SELECT 1 FROM games_match"), "the match's start to be saved")
    with sqlite_locked(site):
        await game.win_round(0)
        # Two, if the last card won a race.
        await eventually(lambda: scrape(site)["speed_unsaved_results"] in (1, 2))
    await shows(site, speed_unsaved_results=0)
