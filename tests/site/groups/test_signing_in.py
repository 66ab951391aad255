"""How a child gets in: a code, a card or the door."""

import pytest
from django.test import Client

from groups.models import Day
from tests.site.groups.conftest import JSON, who_is, with_code


@pytest.fixture(autouse=True)
def _default_limits(settings):
    settings.SPEED_RATE_LIMITS = True


def knock(club, name, phone=None):
    phone = phone or Client()
    return phone, club.do(f"door/{club.user(name).pk}", by=phone)


def test_a_leaders_code_works_once_and_its_page_says_so(club):
    answer = club.do_to("Ann", "link", headers=JSON).json()

    assert "Are you" in Client().get(answer["url"]).text
    assert [who_is(with_code(answer["code"])) for _ in range(2)] == ["Ann", None]
    assert "is signed in" in club.leader.get(club.page_of("Ann") + "link/").text


def test_a_card_lasts_is_the_same_when_printed_again_and_is_replaced_alone(club):
    cards = club.cards()
    ann = with_code(cards["Ann"])
    club.do_to("Ann", "sign-out")
    assert who_is(ann) is None
    club.wait(days=13)
    assert club.cards() == cards
    ann = with_code(cards["Ann"])

    club.do_to("Ann", "card/replace")

    assert who_is(ann) == "Ann"
    assert who_is(with_code(cards["Ann"])) is None
    assert who_is(with_code(club.cards()["Ann"])) == "Ann"
    assert club.cards()["Bob"] == cards["Bob"]
    club.do_to("Ann", "card/replace", sign_out="on")
    assert who_is(ann) is None


def test_a_card_outlasts_a_school_year(club):
    card = club.cards()["Ann"]

    club.wait(days=500)

    assert who_is(with_code(card)) == "Ann"


def test_a_cards_code_can_be_typed_in_the_code_box_in_any_way(club):
    code = club.cards()["Ann"]

    for typed in code, f" {code[:4]} {code[4:8]}-{code[8:]} ".lower(), " ".join(code):
        assert "Ann" in Client().get("/i/", {"code": typed}, follow=True).text


def test_thirty_come_through_the_door_after_trying_it_closed_under_the_default_limits(start_group):
    names = [f"Kid{n}" for n in range(30)]
    club, phones = start_group(" ".join(names)), {name: Client() for name in names}
    for phone in [*phones.values()] * 4:
        assert phone.get(club.path).status_code == 404

    club.do("door/open")
    for name, phone in phones.items():
        page = phone.get("/i/", {"code": club.code.lower()}, follow=True)
        assert "Tap your name" in page.text
        assert knock(club, name, phone)[1].url == club.path

    assert [*map(who_is, phones.values())] == names
    assert "In: 30 of 30" in club.leader.get(club.path + "door/").text


def test_the_door_lists_only_children_and_opens_for_nobody_else(club, mia):
    club.join(mia)
    club.join(Client(), "Gran")
    club.do_to("Cy", "remove")
    club.do("door/open")

    listed = Client().get(club.path + "door/").context["names"]

    assert [each.name for each in listed] == ["Ann", "Bob"]
    for name in "Hill", "mia", "Gran", "Cy":
        assert who_is(knock(club, name)[0]) is None


def test_a_name_is_taken_once_and_a_leader_can_undo_that(club):
    at_home = club["Ann"]
    club.wait(minutes=1)
    club.do_to("Ann", "links-on")
    club.do("door/open")
    joker, _ = knock(club, "Ann")
    assert knock(club, "Ann", joker)[1].url == club.path  # A double tap.
    own_code = joker.post("/accounts/link/", headers=JSON).json()["code"]
    ann, refusal = knock(club, "Ann")
    assert "Someone has taken that name" in refusal.text

    club.do(f"door/{club.user('Ann').pk}/undo")

    assert not Day.objects.filter(member__user=club.user("Ann")).exists()
    joker.post("/accounts/switch/", {"name": "Ann"})
    assert who_is(joker) is who_is(with_code(own_code)) is None
    assert who_is(knock(club, "Ann", ann)[0]) == who_is(at_home) == "Ann"
    assert who_is(knock(club, "Bob", joker)[0]) == "Bob"


def test_a_child_who_tapped_the_wrong_name_frees_it(club):
    club.do("door/open")
    ann, _ = knock(club, "Bob")
    assert "door/not-me/" in ann.get(club.path).text

    assert "Tap your name" in ann.get(club.do("door/not-me", by=ann).url).text

    assert who_is(ann) is None
    assert [who_is(knock(club, "Ann", ann)[0]), who_is(knock(club, "Bob")[0])] == ["Ann", "Bob"]


def test_a_child_cannot_be_talked_out_of_a_code(club):
    assert "/accounts/link/" not in club["Ann"].get("/accounts/").text
    assert club["Ann"].post("/accounts/link/", headers=JSON).status_code == 403


@pytest.mark.parametrize("how", ["by itself", "by a leader"])
def test_the_door_closes_and_opens_afresh(club, how):
    club.do("door/open")
    ann, _ = knock(club, "Ann")
    club.wait(minutes=9)
    assert Client().get(club.path).url == club.path + "door/"

    club.wait(minutes=1) if how == "by itself" else club.do("door/close")

    assert Client().get(club.path + "door/").status_code == 404
    assert who_is(knock(club, "Bob")[0]) is None
    assert who_is(ann) == "Ann"
    club.do("door/open")
    assert who_is(knock(club, "Ann")[0]) == "Ann"


def test_the_door_works_on_a_private_site_and_where_another_child_is_signed_in(club, settings):
    settings.SPEED_PRIVATE = True
    club.do("door/open")
    machine, _ = knock(club, "Ann")

    assert f"{club.path}door/" in machine.get(club.path).text
    assert who_is(knock(club, "Bob", machine)[0]) == "Bob"
    assert machine.post("/play/daily/").url.startswith("/t/")


def test_guessing_at_codes_is_limited_even_for_an_open_door(club):
    club.do("door/open")
    phone = Client()

    statuses = {phone.get("/g/AAAAAA/").status_code for _ in range(100)}

    assert statuses == {404}
    assert phone.get(club.path).status_code == 429
    assert who_is(with_code(club.cards()["Ann"])) == "Ann"
