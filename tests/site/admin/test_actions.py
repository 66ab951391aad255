import pytest
from django.contrib.admin.models import LogEntry

from games import admin as games_admin
from games.models import Match, Series
from games.results import ratings
from games.series import closing
from lobby.models import User
from tests.site.admin.conftest import act, listing, match, staff, table
from tests.site.conftest import Person, played, without_name_tags


def logged():
    return list(LogEntry.objects.order_by("pk").values_list("object_repr", "change_message"))


def banned():
    return set(User.objects.filter(is_active=False).values_list("username", flat=True))


def test_a_ban_signs_the_player_out_forfeits_their_table_and_can_be_lifted(mia, leo):
    helper, (series, _) = staff("change_user"), played(mia, leo, 0)

    assert "Players banned: 1." in act(helper, "ban", leo.user).text
    assert "Players banned: 0." in act(helper, "ban", leo.user).text
    assert leo.get("/profile/").status_code == 302
    assert closing.close_orders([series.pk])[str(series.pk)].forfeited_by == 1

    act(helper, "unban", leo.user, mia.user)
    assert (banned(), logged()) == (set(), [("leo", "Banned."), ("leo", "Unbanned.")])


def test_only_a_superuser_bans_or_unbans_staff_and_nobody_bans_themselves(boss, mia):
    helper, colleague = staff("change_user"), Person("colleague", is_staff=True)

    page = without_name_tags(act(helper, "ban", boss.user, colleague.user, helper.user, mia.user))
    assert "colleague is staff, so only a superuser" in page
    assert "You cannot ban yourself." in act(boss, "ban", boss.user).text
    unticked = {"username": "boss", "is_staff": "on", "is_superuser": "on"}
    assert boss.post(f"{listing(User)}{boss.user.pk}/change/", unticked).status_code == 302
    assert banned() == {"mia"}

    act(boss, "ban", colleague.user)
    act(helper, "unban", colleague.user)
    assert banned() == {"mia", "colleague"}


@pytest.mark.parametrize("kind", ["is_guest", "is_simulated"])
def test_a_guest_or_simulated_player_gets_neither_powers_nor_a_password_link(boss, kind):
    user = Person("otter", **{kind: True}).user
    promotion = {"username": "otter", "is_active": "on", "is_staff": "on"}

    assert boss.post(f"{listing(User)}{user.pk}/change/", promotion).status_code == 302
    assert not User.objects.get(pk=user.pk).is_staff
    assert "links" not in act(boss, "make_reset_links", user).context


def test_closing_orders_only_open_tables_closed(mia, leo):
    helper, stuck, closed = staff("change_series"), played(mia, leo)[0], table(leo, mia)

    assert "None of those tables is open." in act(helper, "close_tables", closed).text
    act(helper, "close_tables", stuck, closed)

    orders = closing.close_orders(Series.objects.all())
    assert {pk: order.forfeited_by for pk, order in orders.items()} == {str(stuck.pk): None}
    assert logged() == [("mia v leo", "Closed the table.")]


def test_voiding_asks_first_and_puts_ratings_right(mia, leo):
    helper = staff("change_match")
    won, in_play = (played(mia, leo, *winners)[0].matches.get() for winners in ([0] * 4, [0]))

    question = act(helper, "void_matches", won, in_play)
    assert (question.context["matches"], question.context["skipped"]) == ([won], 1)
    assert ratings.latest([mia.user.pk])

    act(helper, "void_matches", won, in_play, confirmed="yes")
    assert "void already" in act(helper, "void_matches", won, confirmed="yes").text
    assert list(Match.objects.exclude(voided_at=None)) == [won]
    assert ratings.latest([mia.user.pk]) == {}
    assert logged() == [("mia v leo, match 1", "Voided the match.")]


def test_selecting_every_match_by_mistake_voids_none(boss, mia, monkeypatch):
    monkeypatch.setattr(games_admin, "MAX_VOIDED_AT_ONCE", 2)
    made = [match(table(mia, "gentle"), 0) for _ in range(3)]

    page = act(boss, "void_matches", made[0], select_across="1", confirmed="yes").text

    assert "Void at most 2 matches at a time." in page
    assert Match.objects.counted().count() == 3


def test_staff_who_may_only_view_are_offered_no_action_and_can_post_none(mia, leo):
    viewer, away = staff("view_user", "view_series", "view_match"), Person("away", is_active=False)
    series, _ = played(mia, leo, 0, 0, 0, 0)
    actions = {
        "ban": mia.user,
        "unban": away.user,
        "make_reset_links": mia.user,
        "close_tables": series,
        "void_matches": series.matches.get(),
    }

    for action, row in actions.items():
        for button in ({}, {"index": "0"}):
            page = act(viewer, action, row, confirmed="yes", **button).text
            assert ('value="export_csv"' in page, f'value="{action}"' in page) == (True, False)

    assert (logged(), banned(), Match.objects.counted().count()) == ([], {"away"}, 1)
    assert not Series.objects.get().close_ordered
