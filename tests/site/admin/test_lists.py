import csv

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Match, Round, Series
from games.results import ratings
from lobby.models import Invite, User
from stats.summaries import day_cache
from tests.site.admin.conftest import act, at, listing, match, staff, table
from tests.site.conftest import Person, played, without_name_tags

MODELS = [User, Invite, Series, Match, Round]


def found(admin, model, **query):
    return set(admin.get(listing(model), query).context["cl"].result_list)


def rows_of(response):
    return list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_every_record_is_listed_opens_and_exports_for_staff_who_may_view(model, mia, leo):
    played(mia, leo, 0)
    mia.post("/play/friend/")
    viewer, row = staff(f"view_{model._meta.model_name}"), model.objects.first()

    assert f"{listing(model)}{row.pk}/change/" in viewer.get(listing(model)).text
    assert viewer.get(f"{listing(model)}{row.pk}/change/").status_code == 200
    everything = act(viewer, "export_csv", row, select_across="1")
    assert len(rows_of(everything)) == model.objects.count()


@pytest.mark.slow
@pytest.mark.parametrize("model", MODELS)
def test_query_counts_do_not_grow_with_rows_and_no_list_reads_a_log(model, boss):
    def queries(size):
        for number in range(size):
            host, friend = Person(f"host {size} {number}"), Person(f"pal {size} {number}")
            series = table(host, friend)
            for _ in range(size):
                match(series, *[0] * size)
            Invite.objects.create(
                host=host.user, accepted_by=friend.user, accepted_at=at(1), series_id=series.pk
            )
        day_cache.refresh()
        row = series if model is Series else model.objects.latest("pk")
        with CaptureQueriesContext(connection) as captured:
            for path in (listing(model), f"{listing(model)}{row.pk}/change/"):
                assert boss.get(path).status_code == 200
            assert rows_of(act(boss, "export_csv", row, select_across="1"))
        assert not any('"log"' in query["sql"] for query in captured)
        return len(captured)

    queries(1)  # Fills the cache of content types.
    assert queries(2) == queries(4)


def test_results_cannot_be_added_changed_or_deleted_even_by_a_superuser(boss, mia, leo):
    made = match(table(mia, leo), 0)

    for row in (made, made.series, made.rounds.get(), Invite.objects.create(host=mia.user)):
        for page in ("add", f"{row.pk}/change", f"{row.pk}/delete"):
            assert boss.post(f"{listing(type(row))}{page}/", {"post": "yes"}).status_code == 403


def test_a_match_shows_its_rounds_with_their_replays(mia, leo):
    made = match(table(mia, leo), 0, 1)

    page = staff("view_match").get(f"{listing(Match)}{made.pk}/change/").text

    assert all(f'"/history/{made.pk}/{number}/">Watch' in page for number in (1, 2))


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"winner": 1}, "leo"),
        ({"winner": None}, "Draw"),
        ({"winner": None, "ending": "abandoned"}, "-"),
        ({"winner": None, "ending": "", "ended_at": None}, "-"),
    ],
)
def test_the_list_tells_a_draw_from_a_match_with_no_result(boss, mia, leo, fields, shown):
    match(table(mia, leo), 0, 1, **fields)

    assert f'"field-winner_name">{shown}<' in boss.get(listing(Match)).text


def test_lists_are_searched_and_filtered(boss, mia, leo):
    both = match(table(leo, mia), {"reaction_0": 90}, {"reaction_1": 90}, {"reaction_1": 900})
    bot, void = match(table(leo, "fierce", closed_at=None), 0), match(table(mia, "gentle"), 0)
    ratings.void(void)
    invite = Invite.objects.create(host=mia.user)
    expired = Invite.objects.create(host=leo.user, expires_at=at(1))

    assert found(boss, Match, q=" MIA  leo ") == found(boss, Match, opponent="person") == {both}
    assert found(boss, Match, player=mia.user.pk) == {both, void}
    assert found(boss, Match, state="played") == {both, bot}
    assert found(boss, Match, state="void") == {void}
    assert found(boss, Series, state="open", player=leo.user.pk) == {bot.series}
    quick = found(boss, Round, reactions="implausible", player=mia.user.pk)
    assert quick == {both.rounds.get(number=2)}
    typed = f" {invite.code[:3]}-{invite.code[3:]} ".lower()
    assert found(boss, Invite, q=typed) == found(boss, Invite, state="open") == {invite}
    assert found(boss, Invite, q="leo") == found(boss, Invite, state="expired") == {expired}
    assert found(boss, Invite, q=invite.code, state="expired") == set()


@pytest.mark.parametrize("query", ["player=mia", f"player={10**30}", "state=lost", "opponent=%00"])
def test_a_bad_filter_leads_back_to_the_whole_list(boss, query):
    assert boss.get(f"{listing(Match)}?{query}").url == f"{listing(Match)}?e=1"


def test_an_export_keeps_text_as_text_and_holds_no_secret(boss):
    user = Person("007", email="=1+1@example.com").user

    [row] = rows_of(act(boss, "export_csv", user))

    assert (row["username"], row["email"]) == ("'007", "'=1+1@example.com")
    assert not {"password", "recovery_hash"} & row.keys()


def test_a_table_is_found_by_its_id(boss, mia, leo):
    wanted, _ = match(table(mia, leo), 0), match(table(mia, leo), 0)
    typed = f" {wanted.series_id} ".upper()

    assert found(boss, Series, q=typed) == {wanted.series}
    assert found(boss, Match, q=typed) == {wanted}


def test_banned_players_have_a_filter(boss, mia):
    act(boss, "ban", mia.user)

    assert found(boss, User, standing="banned") == {mia.user}


def test_only_staff_who_can_change_a_password_are_offered_it(boss, mia):
    page = f"{listing(User)}{mia.user.pk}/change/"

    assert "Reset password" in boss.get(page).text
    assert "Reset password" not in staff("view_user").get(page).text


def test_staff_who_look_on_are_told_who_won(boss, mia, leo):
    series, _ = played(mia, leo, 1, 1, 1, 1)

    text = without_name_tags(boss.get(series.matches.get().get_absolute_url()))

    assert "leo won" in text.replace("\u2068", "").replace("\u2069", "")
    assert "Lost" not in text
