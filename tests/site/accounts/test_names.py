from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from lobby.accounts.forms import SignupForm
from lobby.models import User
from lobby.names import find_account
from tests.site.accounts.conftest import phone, problems, sign_in, sign_up, who
from tests.site.conftest import PASSWORD, Person

CYRILLIC_MIA = "\u041c\u0456\u0430"
GREEK_MIA = "\u039c\u0399\u0391"
WIDE_MIA = "\uff4d\uff49\uff41"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        *((twin, "already has") for twin in ["MIA", " mía", WIDE_MIA, "mi\u200ba", "mia\u3164"]),
        *((twin, "looks too much") for twin in [CYRILLIC_MIA, GREEK_MIA, "rnia", "M1A"]),
        ("E\u03bda", "mixes alphabets"),
        ("Fierce Bot", "the bot"),
        ("gentle_b0t2", "the bot"),
        ("FORMER-player", "have left"),
        ("Admin", "runs this site"),
        ("moderator Sam", "runs this site"),
        ("<b>sam", "can only have"),
        ("-sam", "Start your name"),
        ("\u200b", "Start your name"),
        ("x" + "\u0301" * 9, "too many accents"),
        ("x" * 31, "up to 30"),
        (" ", "Type a name"),
    ],
)
def test_a_refused_name_says_why(client, mia, name, reason):
    assert reason in problems(sign_up(client, name))
    assert User.objects.count() == 1


def test_names_in_any_script_sign_up_and_sign_in_as_phones_type_them():
    typed = {
        "Zoë": "zoe",
        "Миша": "МИША",
        "Маша": "маша",
        "Νίκος": "ΝΙΚΟΣ",
        "I\u015f\u0131k": "isik",
        "O'Neil": "o\u2019neil",
        "Mary Jo": "mary  jo",
        "Talbot": "talbot",
    } | {name: name for name in ["राम", "रमा", "はな", "ばな", "明", "민수", "محمد", "น้ำ"]}
    for name, loosely in typed.items():
        assert sign_up(phone(), name).status_code == 302, name
        sign_in(browser := phone(), f"{loosely} ")
        assert who(browser) == User.objects.latest("pk"), name


def test_only_an_active_account_is_found_and_never_by_a_look_alike(guest):
    lian = Person("Lian").user
    Person("gone", is_active=False)

    assert find_account(" LÍAN ") == lian
    for typed in ["Ilan", "gone", guest.user.username, "", "li\0an", "\ud800", "x" * 10_000]:
        assert find_account(typed) is None


def test_the_database_refuses_a_twin(mia):
    with pytest.raises(IntegrityError):
        User.objects.bulk_create([User(username=CYRILLIC_MIA)])


def test_the_loser_of_a_race_for_a_name_is_told_and_stays_a_guest(guest, monkeypatch):
    save = SignupForm.save

    def save_second(form, request):
        Person("mia")
        return save(form, request)

    monkeypatch.setattr(SignupForm, "save", save_second)

    assert "already has" in problems(sign_up(guest, "MIA"))
    assert who(guest).is_guest


def test_the_admin_refuses_a_twin(boss, mia, leo):
    twin = {"username": CYRILLIC_MIA, "password1": PASSWORD, "password2": PASSWORD}

    assert "looks too much" in boss.post("/admin/lobby/user/add/", twin).text
    assert "looks too much" in boss.post(f"/admin/lobby/user/{leo.user.pk}/change/", twin).text
    assert boss.post("/admin/lobby/user/add/", twin | {"username": "sam"}).status_code == 302


def test_createsuperuser_refuses_a_twin_but_not_a_staff_name(mia):
    def create(name):
        call_command(
            "createsuperuser", interactive=False, username=name, email="", stdout=StringIO()
        )

    with pytest.raises(CommandError, match="already taken"):
        create(GREEK_MIA)
    create("admin")
    assert find_account("Admin").signed_up_at
