from django.test import Client

from tests.site.conftest import played

NEWS = "An admin has switched your account off"


def test_a_banned_player_is_told_so_at_their_table_and_on_the_front_page(mia, leo, outsider):
    table = played(mia, leo)[0].get_absolute_url()
    mia.user.is_active = False
    mia.user.save()

    for path in (table, "/", table):
        page = mia.get(path).text
        assert NEWS in page
        assert "its two players" not in page
        assert not any(NEWS in other.get(path).text for other in (leo, outsider, Client()))
