"""Tests that CI has no time for. Most repeat, on other parts or values, what another one shows.

The rest are long runs of rare cases. All run with TEST_THOROUGH=1, and whenever a file or folder is
named.
"""

import os
from fnmatch import fnmatchcase

import pytest

# By file: the start of a test's name without "test_", and its case in brackets.
THOROUGH = {
    "browser/test_after_match": ["a_late_result", "the_next_bot", "signing_up_from_the_result"],
    "browser/test_app": ["the_home_screen_is_mentioned_once"],
    "browser/test_check": ["a_sound_link_passes"],
    "browser/test_devices": ["a_setting_that_could_not_be_sent"],
    "browser/test_forced_colours": ["cards_are_opaque[dark]"],
    "browser/test_going_back": ["after_accepting_a_challenge", "after_signing_in_on_the_way"],
    "browser/test_history": ["a_finished_round_is_charted"],
    "browser/test_house_rules": ["one_round_then_even_it_up"],
    "browser/test_joined_invites": ["a_link_joined_while_the_host_is_away"],
    "browser/test_layout": [
        *(f"every_screen_fits[{size}]" for size in ((390, 844), (844, 390), (1280, 720))),
        *("axe_finds[dark]", "the_other_pages[dark]"),
    ],
    "browser/test_leaving": ["resigning_before_the_first_deal"],
    "browser/test_lobby": ["a_partner_who_stays_with_the_bot", "the_longest_name"],
    "browser/test_notices": ["a_host_who_plays_the_bot_meanwhile", "several_challenges"],
    "browser/test_real_games": ["two_phones_play_a_match"],
    "browser/test_rooms": ["a_visitor_and_a_tv_at_a_locked_door", "the_list_of_tables_stays_open"],
    "browser/test_sleep_note": ["a_waiting_phone[127.0.0.1-False]"],
    "browser/test_stray_taps": ["a_double_tap_that_closes_a_dialog"],
    "browser/test_text_size": [
        f"nothing_at_the_table[{size}-200]" for size in ((390, 844), (568, 320))
    ],
    "browser/test_thumbs": ["a_player_whose_cards_all_wait"],
    "browser/test_upgrades": ["two_phones_play_on"],
    "engines/test_detectors": [
        f"planted_faults_of_layout[{engine}]" for engine in ("webkit-16", "firefox", "firefox-100")
    ],
    "engines/test_game_night": [
        "the_big_screen[arena-40]",
        "the_big_screen[round_robin-4]",
        "a_class_fits",
    ],
    "engines/test_journey": ["a_newcomer[webkit]", "a_newcomer[firefox]"],
    "engines/test_moving": [
        f"a_browser_moves[{engine}]"
        for engine in ("webkit-16", "firefox", "firefox-100", "chromium")
    ],
    "engines/test_walk": ["every_stop[webkit-16-de]"],
    "live/test_bus": ["a_command_reaches[a cluster]"],
    "live/test_cluster": ["play_goes_on_while_its_slots"],
    "live/test_daily": ["a_fault_costs"],
    "live/test_fairness": ["the_quicker_player[one process]"],
    "live/test_faults": [
        "a_worker_killed_between[no Redis]",
        "after_the_whole_server[stop]",
        "play_goes_on_through_an_outage[SQLite is locked]",
    ],
    "live/test_handover": ["taps_land[uvicorn]", "a_request_in_flight[uvicorn]"],
    "live/test_hiccups": ["taps_made_while[Redis]"],
    "live/test_metrics": ["any_worker_gives_the_sum"],
    "live/test_no_fault_decides": [
        "a_player_whom_the_database[django_session]",
        "a_player_whom_the_database[games_series]",
        "a_stop_counts[worker-2.2]",
        "play_goes_on_across_two_processes",
    ],
    "live/test_rooms": ["five_play", "players_who_never_come"],
    "live/test_without_redis": ["an_older_database", "rounds_won_just[closed terminal]"],
    "serve/test_migrating": ["any_migration[PostgreSQL]", "a_first_start[PostgreSQL]"],
    "serve/test_pgbouncer": ["servers_that_start_together", "a_backup_restores"],
    "serve/test_processes": ["runserver_works"],
    "serve/test_restores": ["a_backup_taken_during_play[your own Redis]"],
    "serve/test_tunnel": ["a_phone_at_home[('--server', 'uvicorn')]"],
    "serve/test_upgrades": ["a_roll_keeps"],
    "serve/test_workers": ["both_seats[uvicorn]"],
    "sim/test_coach": [
        f"a_planted_weakness[{kind}]" for kind in ("sevens", "runs", "aces and kings")
    ],
    "sim/test_handicaps": [f"from_their_third[{ms}]" for ms in (1200, 1600, 2400)],
}


def _pattern(file, name):
    start, bracket, case = name.partition("[")
    return f"tests/{file}.py::test_{start}*{bracket and '[[]' + case}*"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if os.environ.get("TEST_THOROUGH") or config.args_source == pytest.Config.ArgsSource.ARGS:
        return
    left_out = set()
    for pattern in (_pattern(file, name) for file in THOROUGH for name in THOROUGH[file]):
        found = {item for item in items if fnmatchcase(item.nodeid, pattern)}
        assert found, f"No test is {pattern}."
        left_out |= found
    items[:] = [item for item in items if item not in left_out]
    config.hook.pytest_deselected(items=list(left_out))
