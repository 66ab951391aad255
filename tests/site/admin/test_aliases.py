"""Staff see who is behind an alias."""

from django.contrib.admin.models import LogEntry

from games.models import Match, Series
from lobby.accounts.data.deletion import delete_account
from lobby.models import Report, User
from stats.days import all_time
from tests.site.admin.conftest import act, listing
from tests.site.admin.figures import Figures
from tests.site.arranged import no_show, played_in_room
from tests.site.moderation.test_players import shown_on


def test_the_lists_and_the_matchs_page_give_both_names(boss, mia, leo):
    match = played_in_room(mia, leo, 0).matches.get()

    for path in (listing(Series), listing(Match), match.get_absolute_url()):
        assert "Comet (mia) v Pickle (leo)" in boss.get(path).text, path


def test_a_reported_alias_is_replaced_everywhere_and_the_account_keeps_its_name(boss, mia, leo):
    played_in_room(mia, leo, 0)
    for action in ("block", "report"):
        mia.post(f"{shown_on(mia, '/friends/')}{action}/", follow=True)
    assert ">leo<" in boss.get(listing(Report)).text

    act(boss, "replace_names", Report.objects.get())

    new = Series.objects.get().alias_1
    for path in ("/history/", "/friends/"):
        page = mia.get(path).text
        assert new in page
        assert "Pickle" not in page
    assert User.objects.get(pk=leo.user.pk).username == "leo"
    assert Report.objects.get().state == Report.State.RENAMED


def test_the_log_loses_both_names_of_a_deleted_player(boss, mia, leo):
    match = played_in_room(mia, leo, 0).matches.get()
    for row in (match.series, match):
        LogEntry.objects.log_actions(boss.user.pk, [row], action_flag=2)

    delete_account(leo.user)

    assert set(LogEntry.objects.values_list("object_repr", flat=True)) == {
        "Comet (mia) v Former player",
        "Comet (mia) v Former player, match 1",
    }


def test_a_walkover_is_in_no_figure(mia, leo):
    no_show(mia, leo)

    assert not any(
        value for title, value in Figures(all_time()).tiles.items() if title != "Sign-ups"
    )


def test_a_real_name_follows_an_alias_only_if_it_is_another(mia, leo):
    aliases = {"uses_aliases": True, "alias_0": "mia", "alias_1": "Owl"}

    assert str(Series(player_0=mia.user, player_1=leo.user, **aliases)) == "mia v Owl (leo)"
