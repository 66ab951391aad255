from io import StringIO
from itertools import product
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import IntegrityError

from lobby.accounts.forms import SignupForm
from lobby.accounts.names import find_account
from lobby.models import User
from lobby.names import generated
from rooms.people import nicknames
from tests.site.accounts.conftest import phone, problems, sign_in, sign_up, who
from tests.site.conftest import PASSWORD, Person

CYRILLIC_MIA = "\u041c\u0456\u0430"
GREEK_MIA = "\u039c\u0399\u0391"
WIDE_MIA = "\uff4d\uff49\uff41"
REAL_NAMES = (Path(__file__).parent / "real_names.txt").read_text("utf-8").splitlines()


@pytest.mark.slow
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


@pytest.mark.slow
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


def test_real_names_are_kept_as_they_are_spelled():
    for name in REAL_NAMES:
        assert User().check_name(name) == nicknames.clean(name) == name


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Gal·la", "gal.la"),
        ("Ke\u02bbala", "ke'ala"),
        ("\u2018Iolani", "'iolani"),
        ("\u05d2\u05f3\u05e0\u05d9", "\u05d2'\u05e0\u05d9"),
        ("ジョン・ポール", "ｼﾞｮﾝ･ﾎﾟｰﾙ"),
        ("ジャン\u30a0ポール", "ジャン\uff1dポール"),
        ("D'Arcy", "d\u00b4arcy"),
        ("Anne-Sophie", "anne\u2011sophie"),
        ("น้ำ", "น้\u0e4d\u0e32"),
    ],
)
def test_a_mark_is_the_same_from_any_keyboard(name, typed):
    guest = phone()
    guest.post("/accounts/nickname/", {"nickname": name})
    assert str(who(guest)) == name
    sign_up(phone(), name)

    assert "already has" in problems(sign_up(phone(), typed))
    sign_in(browser := phone(), typed)
    assert who(browser).username == name


@pytest.mark.parametrize(
    "name",
    [
        *(f"Gal{dot}la" for dot in "\u30fb\u2027\u2022\u0387\u1427\ua78f"),
        *("Ga\u0140la", "GaI·la", "Ga1·1a", "ad·min", "'admin", "\u02bbAdmin", "'", "·mia", "a=b"),
    ],
)
def test_the_marks_open_no_twin_and_no_disguise(name):
    Person("Gal·la")

    with pytest.raises(ValidationError):
        User().check_name(name)


@pytest.mark.slow
@pytest.mark.parametrize("language", generated.NAME_WORDS)
def test_every_made_up_name_keeps_the_rules_and_is_short(language):
    for words in product(*map(str.split, generated.NAME_WORDS[language])):
        assert nicknames.clean(name := " ".join(words)) == name
        assert len(name) <= 13
