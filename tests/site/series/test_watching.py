"""Who gets the spectator's page, and a player's link to it."""

from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.urls import reverse

from games import watching
from games.models import WatchLink
from games.series.opening import NO_OPTIONS, arrange_tables, open_table
from games.watching import Viewer
from tests.site.conftest import Person


@pytest.fixture
def series(mia, leo):
    return open_table(mia.user.pk, leo.user.pk)


@pytest.fixture
def arranged(mia, leo):
    sides = (mia.user.pk, leo.user.pk), ("Fox", "Owl"), NO_OPTIONS
    return arrange_tables([sides], "/r/ABCD/")[0]


@pytest.fixture
def allow(monkeypatch):
    monkeypatch.setattr(watching, "_checks", [])
    return watching.allow


def page(series):
    return reverse("watch", args=[series.pk])


def share(person, series):
    url = urlsplit(person.post(f"/t/{series.pk}/share/").json()["url"])
    return f"{url.path}?{url.query}"


def test_a_link_shows_the_table_to_a_stranger_who_stays_one(series, mia):
    stranger, link = Client(), share(mia, series)
    assert stranger.get(page(series)).status_code == 403

    response = stranger.get(link)

    assert f'data-socket="/ws{link}"' in response.text
    assert "mia" in response.text
    assert response["X-Robots-Tag"] == "noindex"
    assert "sessionid" not in stranger.cookies
    assert stranger.get(series.get_absolute_url()).url == page(series)


def test_a_link_survives_a_messaging_app(series, mia):
    path, _, token = share(mia, series).partition("=")

    assert Client().get(f"{path}={token.upper()}).").status_code == 200


def test_a_link_opens_no_other_table(series, mia, outsider):
    other = open_table(mia.user.pk, outsider.user.pk)
    query = share(mia, series).partition("?")[2]

    assert Client().get(f"{page(other)}?{query}").status_code == 403


def test_the_players_have_one_link_which_either_can_stop(series, mia, leo):
    route = f"/t/{series.pk}/share/"
    assert leo.get(route).json() == {"url": None}
    link, stranger = share(mia, series), Client()
    assert share(leo, series) == link
    assert leo.get(route).json()["url"].endswith(link)
    stranger.get(link)

    assert leo.post(f"/t/{series.pk}/unshare/").json() == {"url": None}

    assert stranger.get(link).status_code == 403
    assert share(mia, series) != link


def test_a_link_ends_with_its_makers_account(series, mia, leo):
    link = share(mia, series)
    mia.user.is_active = False
    mia.user.save()

    assert Client().get(link).status_code == 403
    assert Client().get(share(leo, series)).status_code == 200


def test_only_a_player_makes_or_stops_a_link_and_not_in_a_room(series, arranged, mia, outsider):
    for person, table in ((outsider, series), (Client(), series), (mia, arranged)):
        for action in ("share", "unshare"):
            assert person.post(f"/t/{table.pk}/{action}/").status_code == 404
    assert not WatchLink.objects.exists()
    assert "Let people watch" in mia.get(series.get_absolute_url()).text
    assert "Let people watch" not in mia.get(arranged.get_absolute_url()).text


def test_a_player_without_the_link_is_sent_to_their_seat(series, mia):
    assert mia.get(page(series)).url == series.get_absolute_url()


def test_staff_watch_from_the_admin(series):
    staff = Person("granny", is_staff=True, is_superuser=True)

    for path in ("/admin/games/series/", f"/admin/games/series/{series.pk}/change/"):
        assert f'href="{page(series)}"' in staff.get(path).text
    assert staff.get(page(series)).status_code == 200


def test_a_private_site_keeps_the_names_from_a_stranger(series, mia, outsider, settings):
    link = share(mia, series)
    settings.SPEED_PRIVATE = True

    response = Client().get(link)

    assert response.status_code == 200
    assert ">leo<" not in response.text
    assert ">leo<" in outsider.get(link).text


def test_another_app_lets_in_its_users_and_screens(series, arranged, outsider, allow):
    screen = Client()
    screen.cookies["screen"] = "yes"
    allow(
        lambda table, user_id, cookies: (
            table == arranged and (user_id == outsider.user.pk or "screen" in cookies)
        )
    )

    for viewer in (outsider, screen):
        text = viewer.get(page(arranged)).text
        assert 'data-back-to="/r/ABCD/"' in text
        assert ">Owl<" in text
        assert ">leo<" not in text
        assert viewer.get(page(series)).status_code == 403
    assert Client().get(page(arranged)).status_code == 403


def test_a_crowd_is_checked_in_three_queries(series, mia, allow, django_assert_num_queries):
    token = share(mia, series).partition("=")[2]
    holder = (str(series.pk), Viewer.of(None, {}, token))
    others = {(str(series.pk), Viewer.of(user_id, {})) for user_id in range(1_000, 1_100)}

    with django_assert_num_queries(3):
        assert watching.refused({holder, *others}) == others
