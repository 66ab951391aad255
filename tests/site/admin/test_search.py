import pytest

from games.models import Match, MatchEvent, RefusedRecord, Round, Series
from lobby.accounts.data.deletion import delete_account
from lobby.models import Invite, User
from tests.site.admin.conftest import listing, match, table
from tests.site.conftest import Person

pytestmark = pytest.mark.postgresql


def found(admin, model, typed):
    return set(admin.get(listing(model), {"q": typed}).context["cl"].result_list)


def rows(host, opponent):
    """One row in each list that is about a table."""
    made = match(table(host, opponent), 0)
    taken = {"accepted_at": made.started_at, "accepted_by": getattr(opponent, "user", None)}
    return {
        Series: made.series,
        Match: made,
        Round: made.rounds.get(),
        Invite: Invite.objects.create(host=host.user, series_id=made.series_id, **taken),
        RefusedRecord: RefusedRecord.objects.create(series=made.series),
        MatchEvent: MatchEvent.objects.create(match=made, listener="scores"),
    }


@pytest.mark.slow
@pytest.mark.parametrize("model", [Series, Match, Round, Invite, RefusedRecord, MatchEvent])
def test_every_list_finds_the_names_that_its_tables_show(model, boss, mia, leo):
    people = rows(Person("Émile"), Person("Дима"))[model]
    gentle, fierce, left = (rows(mia, other)[model] for other in ("gentle", "fierce", leo))
    delete_account(leo.user)

    for typed in ("emile", "дима", "ÉMILE, ДИМ", "Émile v Дима"):
        assert found(boss, model, typed) == {people}, typed
    for typed in ("Gentle bot", '"gentle BOT"', "mia gentlebot"):
        assert found(boss, model, typed) == {gentle}, typed
    assert found(boss, model, "bot") == {gentle, fierce}
    assert found(boss, model, "former player") == {left}
    assert found(boss, model, "emile bot") == set()


@pytest.mark.slow
@pytest.mark.parametrize("model", [Series, Match, Round, RefusedRecord, MatchEvent])
def test_every_list_finds_the_room_nicknames_that_it_shows(model, boss, mia, leo):
    made = rows(mia, leo)
    Series.objects.update(uses_aliases=True, alias_0="Pickle", alias_1="Él Niño")
    rows(leo, mia)

    for typed in ("pickle", "Pícklé", "elnino", "ÉL NIÑO", "Pickle (mia) v Él Niño (leo)"):
        assert found(boss, model, typed) == {made[model]}, typed


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("emile", {"Émile"}),
        ("E\u0301MIL", {"Émile"}),
        (" (дима)! ", {"Дима"}),
        ("maryann", {"Mary Ann"}),
        ("o\u2019ivy", {"O'Ivy"}),
        ("strauss", {"Strauß"}),
        ("ali", {"Alí"}),
        ("SALLY@example.com", {"Sally"}),
        ("%", set()),
        ("!", set()),
        ("\u200b", set()),
    ],
)
def test_users_are_found_however_they_are_typed_and_look_alikes_are_not(boss, typed, names):
    for name in ("Émile", "Дима", "Mary Ann", "O'Ivy", "Strauß", "Alí"):
        User.objects.create(username=name)
    User.objects.create(username="Sally", email="sally@example.com")

    assert {str(user) for user in found(boss, User, typed)} == names


@pytest.mark.parametrize(("typed", "told"), [("a " * 500, "at most 30 words"), ("a\0", "Null")])
def test_a_search_that_cannot_be_made_says_why(boss, typed, told):
    assert told in boss.get(listing(Match), {"q": typed}).text
