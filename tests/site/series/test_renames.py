"""The key by which an open table learns that a name has changed."""

from games.models import Series
from games.series import aliases
from lobby.accounts.names import save_with_name
from lobby.live import renames
from tests.site.conftest import PASSWORD, Person, played


def key(series):
    """The page and the socket work it out separately."""
    [told] = renames.keys_of([series.pk]).values()
    assert told == renames.key_of(Series.objects.get(pk=series.pk))
    return told


def test_each_change_of_a_name_changes_the_key(mia, leo):
    guest = Person("Lucky Otter 1", is_guest=True)
    series, _ = played(guest, mia)
    keys = [key(series), key(played(guest, "gentle")[0])]

    for person, path, fields in [
        (guest, "/accounts/nickname/", {"nickname": "Sam"}),
        (mia, "/accounts/name/", {"username": "Mimi"}),
        (guest, "/accounts/login/", {"login": "leo", "password": PASSWORD, "guest_games": "keep"}),
    ]:
        person.post(path, fields)
        keys.append(key(series))

    assert len(set(keys)) == len(keys)


def test_under_aliases_only_they_change_it(mia, leo):
    series, _ = played(mia, leo)
    Series.objects.update(uses_aliases=True, alias_0="Pickle", alias_1="Bean")
    before = key(series)

    save_with_name(mia.user, "Mimi")
    assert key(series) == before
    aliases.replace(mia.user.pk, "Pickle", "Plum")
    assert key(series) != before
