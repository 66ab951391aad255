"""The name of someone who cannot come back."""

from django.test import Client


def test_a_newcomer_gets_a_removed_players_name_and_the_results_tell_them_apart(open_room):
    evening = open_room("Ann Bob Cy Di").start()
    match = evening.win("Ann")
    evening.do_to("Ann", "remove")

    evening.join("Ann", Client())

    assert (evening.points["Ann"], evening.points["Ann 2"]) == (0, 2)
    match.series.refresh_from_db()
    assert "Ann 2" in match.series.names


def test_the_host_can_give_a_name_back_to_the_one_it_was_taken_from(open_room):
    evening = open_room("Ann")
    evening.join("Ann", Client())
    real = evening.member("Ann 2")
    evening.do_to("Ann", "remove")

    evening.do_to("Ann 2", "rename", nickname="Ann")

    assert evening.member("Ann") == real
