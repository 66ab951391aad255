"""Invite links, as their host, a friend and an outsider meet them."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.models import Series
from lobby.codes import ALPHABET
from lobby.invites import invites
from lobby.models import Invite, Tally, User
from tests.site.conftest import without_name_tags


@pytest.fixture
def link(mia):
    return mia.post("/play/friend/").url


def test_a_code_has_no_characters_that_look_alike(link):
    assert re.fullmatch(f"/i/[{ALPHABET}]{{6}}/", link)
    assert not set(ALPHABET) & set("0O1IL5S2Z8B6GQ")


@pytest.mark.parametrize(
    "typed",
    [
        "{0}{1}",
        " {0} {1} ",
        "{0}-{1}",
        "http://host:8000/i/{0}{1}/",
        "https://host/i/{0}{1}/?from=chat&to=/i/x#top",
        "Play me! host/i/{0}{1}?x=1 now",
        "Code: {0}{1}",
        "the code is {0} {1}.",
        "Join me with {0}{1}, quick",
        "{0}{1} is the code",
        "Pretty please play me {0}{1}",
        "The code is {0} {1} ok",
    ],
)
def test_a_code_is_found_however_it_is_typed(client, link, typed):
    code = Invite.objects.get().code

    assert client.get("/i/", {"code": typed.format(code[:3].lower(), code[3:])}).url == link


@pytest.mark.parametrize("typed", ["", "NOSUCH", "<b>\x00é"])
def test_a_wrong_code_is_explained_and_left_in_the_box(client, typed):
    response = client.get("/i/", {"code": typed})

    assert response.status_code == 404
    assert "No invite has that code" in response.text
    assert "<b>" not in response.text


def test_a_chat_preview_names_the_host_and_uses_nothing_up(client, link):
    page = client.get(link).text

    assert '<meta property="og:title" content="mia wants to play Speed">' in page
    assert re.search(r'property="og:image" content="http://[^"]+\.png"', page)
    assert client.head(link).status_code == 200
    assert Invite.objects.get().is_open
    assert User.objects.count() == 1


def test_on_a_private_site_a_preview_names_nobody(client, link, settings):
    settings.SPEED_PRIVATE = True

    head, _, body = client.get(link).text.partition("</head>")

    assert '<meta property="og:title" content="Come and play Speed">' in head
    assert "mia" not in head
    assert "mia" in body


def test_a_used_link_and_one_for_accounts_have_a_preview_that_names_nobody(mia, leo, client, link):
    leo.post(link)

    for path in (link, mia.post("/play/anyone/").url):
        page = client.get(path).text
        assert '<meta property="og:title" content="Come and play Speed">' in page
        assert "mia" not in page


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        *(
            f"/i/{{}}/{end}"
            for end in (")", ",", "!", "%20", ").", "/", "%0Asee%20you", "%E2%80%8B")
        ),
        *(f"/i/{{}}{end}" for end in ("", ")", "%20/", "%20see%20you", "Join", "%F0%9F%98%80")),
        "/i/%20{}/",
        "/I/{}/",
    ],
)
def test_a_link_opens_whatever_is_stuck_to_it(client, link, path):
    response = client.get(path.format(Invite.objects.get().code), follow=True)

    assert response.status_code == 200
    assert f'action="{link}"' in response.text


def test_of_two_codes_in_a_message_the_one_that_still_works_is_taken(mia, client, link):
    mia.post(f"{link}cancel/")
    fresh = mia.post("/play/friend/").url

    assert client.get("/i/", {"code": f"{link} oops, use {fresh}"}).url == fresh
    assert client.get("/i/", {"code": f"Pretty please {link}"}).url == link


def test_a_link_lives_for_a_day(client, link):
    invite = Invite.objects.get()
    assert invite.expires_at - invite.created_at == pytest.approx(
        timedelta(days=1), abs=timedelta(seconds=5)
    )

    Invite.objects.update(expires_at=timezone.now())

    assert "has expired" in client.post(link).text
    assert User.objects.count() == 1


def test_only_the_host_cancels(mia, leo, client, link):
    assert [each.post(f"{link}cancel/").status_code for each in (leo, client)] == [404, 404]

    mia.post(f"{link}cancel/")

    assert "was cancelled" in leo.post(link).text
    assert not Series.objects.exists()


def test_cancelling_too_late_leads_to_the_table(mia, leo, link):
    table = leo.post(link).url

    assert mia.post(f"{link}cancel/", follow=True).redirect_chain[-1][0] == table


def test_a_used_invite_and_ones_own_explain_themselves(mia, leo, outsider, link):
    assert "your own invite" in mia.post(link).text

    leo.post(link)

    assert "already been used" in outsider.get(link).text


def test_table_options_are_shown_before_joining_and_reach_the_table(mia, leo):
    link = mia.post("/play/friend/", {"all_six": "on", "decider": "on", "handicap": "3"}).url
    page = without_name_tags(leo.get(link))
    for term in ("All six rounds", "A decider", "Cards: mia 23, you 17"):
        assert term in page

    table = leo.post(link).url

    assert Series.objects.get().options == Invite.objects.get().options
    assert "Cards: mia 23, leo 17" in without_name_tags(leo.get(table))


@pytest.mark.parametrize("handicap", ["13", "-13", "many"])
def test_a_handicap_out_of_range_is_refused(mia, handicap):
    response = mia.post("/play/friend/", {"handicap": handicap})

    assert (response.status_code, Invite.objects.count()) == (400, 0)
    assert "12 cards at most" in response.text


@pytest.mark.slow
def test_guessing_codes_is_stopped_even_at_the_right_one_but_not_for_the_host(mia, client, link):
    statuses = [client.get(f"/i/WRONG{n}/").status_code for n in range(101)]

    assert statuses == [404] * 100 + [429]
    assert client.get(link).status_code == 429
    assert mia.get(link).status_code == 200
    assert Client(REMOTE_ADDR="127.0.0.2").get(link).status_code == 200


@pytest.mark.slow
@pytest.mark.parametrize("box", ["/i/?code=", "/i/"])
def test_each_wrong_code_in_a_message_counts_even_before_a_right_one(mia, client, box):
    Invite.objects.create(host=mia.user, code="XHWR43")
    message = "AAAAA3 AAAAA4 AAAAA7 AAAAA9 XHWR43"

    statuses = [client.get(box + message).status_code for _ in range(25)]

    assert statuses == [302] * 24 + [429]


def test_the_words_around_a_right_code_cost_no_guesses(mia, client):
    Invite.objects.create(host=mia.user, code="XHWRAC")

    assert client.get("/i/", {"code": "Pretty please, at the car: XHWRAC"}).status_code == 302
    assert not Tally.objects.exists()


def test_a_player_has_only_so_many_invites_waiting(mia):
    responses = [mia.post("/play/friend/") for _ in range(invites.MAX_OPEN_INVITES + 1)]

    assert [response.status_code for response in responses[-2:]] == [302, 400]
    assert "Cancel one first" in responses[-1].text
