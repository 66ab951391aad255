"""Who gets which language, and what stays the same in all of them."""

import json
import re
from html import unescape

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.conf import settings
from django.db import OperationalError
from django.test import AsyncClient, Client
from django.utils import translation

from games.models import Series
from games.table.terms import Level
from lobby.names.generated import NAME_WORDS
from speedsite.http.diagnostics import faults
from speedsite.http.diagnostics.sockets import check_socket
from tests.site.accounts.conftest import problems, sign_up
from tests.site.conftest import Person, played
from tests.support.catalogs import read

TRANSLATED = [code for code, _ in settings.LANGUAGES if code != "en"]
each_language = pytest.mark.parametrize("language", TRANSLATED)


def reader(language, **options):
    return Client(headers={"Accept-Language": language}, **options)


def language_of(page):
    return re.search(r'<html lang="([^"]+)"', page.text)[1]


def said(language, message, context=None):
    """Fails if the catalogue lacks it, where gettext would give the English."""
    entry = read(language, "django").find(message, msgctxt=context)
    assert entry.msgstr not in ("", message)
    return entry.msgstr


@pytest.mark.parametrize(
    ("header", "language"),
    [
        ("es", "es"),
        ("es-MX", "es"),
        ("DE-at,en;q=0.8", "de"),
        ("pt, fr;q=0.5", "fr"),
        ("de;q=0.4, en-GB;q=0.9", "en"),
        ("pt", "en"),
        ("*", "en"),
        ("", "en"),
        (";;q=what, <b>", "en"),
    ],
)
def test_the_browser_chooses_the_language(header, language):
    page = reader(header).get("/accounts/login/")

    assert language_of(page) == page["Content-Language"] == language
    assert f"/catalogs/{language}.js" in page.text
    assert {"Accept-Language", "Cookie"} <= set(page["Vary"].split(", "))


def test_the_picker_overrides_the_browser_on_that_device_and_comes_back(mia):
    phone, tablet = reader("es", enforce_csrf_checks=True), reader("es")
    for device in (phone, tablet):
        device.force_login(mia.user)
    here = "/history/?page=1&x=a%20b"
    picker = re.search(r'(?s)<form class="languages".*?</form>', phone.get(here).text)[0]
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', picker)
    form = {name: unescape(value) for name, value in hidden}

    page = phone.post("/language/", form | {"language": "fr"}, follow=True)

    assert page.redirect_chain == [(here, 302)]
    assert language_of(page) == "fr"
    assert re.findall(r'value="(\w+)"[^>]* aria-current', page.text) == ["fr"]
    assert language_of(tablet.get(here)) == "es"
    phone.post("/accounts/logout/", {"csrfmiddlewaretoken": phone.cookies["csrftoken"].value})
    assert "_auth_user_id" not in phone.session
    assert language_of(phone.get("/")) == "fr"


@pytest.mark.parametrize("choice", ["", "xx", "pt", "../de"])
def test_a_language_that_the_site_lacks_leaves_it_to_the_browser(choice):
    page = reader("es").post("/language/", {"language": choice, "next": "/"}, follow=True)

    assert language_of(page) == "es"


def test_the_picker_leads_to_no_other_site(client):
    answer = client.post("/language/", {"language": "fr", "next": "https://elsewhere.example/"})

    assert answer.url == "/"


def test_two_players_at_one_table_each_get_their_own(mia, leo):
    table = played(mia, leo)[0].get_absolute_url()
    leo.post("/language/", {"language": "de"})

    pages = [player.get(table, headers={"Accept-Language": "es"}) for player in (mia, leo, mia)]

    assert list(map(language_of, pages)) == ["es", "de", "es"]


def test_the_admin_stays_english():
    boss = Person("boss", is_staff=True, is_superuser=True)
    boss.post("/language/", {"language": "de"})
    refused = reader("de").post("/admin/login/", {"username": "boss"})

    assert language_of(refused) == language_of(boss.get("/admin/")) == "en"
    assert "This field is required." in refused.text
    assert "Log out" in boss.get("/admin/").text


@each_language
def test_the_password_email_is_in_the_language_of_whoever_asked(language, settings, mailoutbox):
    settings.SPEED_SENDS_EMAIL = True
    Person("O'Ivy", email="home@example.com")

    reader(language).post("/accounts/password/reset/email/", {"email": "home@example.com"})

    [email] = mailoutbox
    assert email.subject == said(language, "Choose a new password for Speed")
    assert said(language, "New password for %(name)s:") % {"name": "O'Ivy"} in email.body
    assert not re.search(r"&#?\w+;", email.body)
    link = re.search(r"(?m)^http://[^/]+(/\S+)$", email.body)[1]
    assert Client().get(link).status_code == 200


@each_language
def test_the_manifest_is_json_in_the_readers_language(language):
    english = Client().get("/manifest.webmanifest").json()

    manifest = reader(language).get("/manifest.webmanifest").json()

    assert english["lang"] == "en"
    description = said(language, english["description"])
    assert manifest == english | {"lang": language, "description": description}


@pytest.mark.parametrize(
    ("error", "status", "heading"),
    [
        (RuntimeError(), 500, "Something went wrong"),
        (OperationalError("database is locked"), 503, "Back in a moment"),
    ],
)
def test_a_page_drawn_without_the_request_is_translated(monkeypatch, error, status, heading):
    def fail(request):
        raise error

    monkeypatch.setattr("speedsite.http.diagnostics.check.local_origin", fail)
    # As it is served: the error page is drawn in another thread than the view.
    get = async_to_sync(AsyncClient(raise_request_exception=False).get)

    page = get("/check/", headers={"Accept-Language": "fr"})

    assert (page.status_code, language_of(page)) == (status, "fr")
    assert said("fr", heading) in page.text


def test_advice_is_translated_on_the_page_and_english_in_the_log(monkeypatch):
    logged = []
    monkeypatch.setattr(
        faults.logger, "warning", lambda line, *args, extra: logged.append(line % args)
    )

    page = reader("de").get("/", headers={"Host": "cards.example"})

    cause = said("de", "Speed does not know the name `{name}`.").format(name="cards.example")
    assert (page.status_code, language_of(page)) == (400, "de")
    assert cause.replace("`", "") in unescape(re.sub("</?code[^>]*>", "", page.text))
    [line] = logged
    assert "Speed does not know the name cards.example. If it is a tunnel's" in line


@pytest.mark.parametrize(("cookie", "language"), [("", "es"), ("speed_language=de", "de")])
def test_the_checks_socket_gives_advice_in_the_pages_language(cookie, language):
    @async_to_sync
    async def hello():
        headers = [(b"accept-language", b"es"), (b"cookie", cookie.encode())]
        socket = WebsocketCommunicator(check_socket, "/ws/check/", headers)
        await socket.connect()
        return json.loads(await socket.receive_from())

    assert said(language, "For whoever runs this site") in hello()["fault"]


@each_language
def test_advice_keeps_what_is_to_be_typed(language):
    advice = [entry for entry in read(language, "django") if "`" in entry.msgid]

    assert advice
    for entry in advice:
        english, translated = (re.findall("`[^`]*`", text) for text in (entry.msgid, entry.msgstr))
        assert set(translated) == set(english)


@each_language
def test_a_name_that_is_reserved_in_one_language_is_refused_in_all(language):
    with translation.override(language):
        former, bot = Series(bot_level=Level.FIERCE).names
    staff = said(language, "admin, administrator, moderator, support", "words that pass for staff")
    word = staff.split(",")[-1]
    reasons = {
        former: "That name is kept for players who have left. Pick another.",
        f"{bot} 2": "That name looks like the bot's. Pick another.",
        f"7 {word}": "That name looks like someone who runs this site. Pick another.",
    }

    assert (former, bot) != Series(bot_level=Level.FIERCE).names
    for name, reason in reasons.items():
        with translation.override("en"):
            assert problems(sign_up(reader("en"), name)) == reason
            assert problems(sign_up(reader("fr"), name)) == said("fr", reason)


@each_language
def test_ordinary_names_are_free_in_every_language(language):
    for name in ("Talbot", "María José", "Jean-Luc", "Team Müller"):
        assert sign_up(reader(language), name).status_code == 302


@pytest.mark.parametrize(
    ("email", "message"),
    [
        ("a" * 250 + "@example.com", "That email address is far too long."),
        ("a\0@example.com", "That has a hidden character in it. Type it again."),
    ],
    ids=["too long", "null"],
)
def test_djangos_own_refusals_are_in_our_words(email, message):
    assert said("de", message) in problems(sign_up(reader("de"), "zoe", email=email))


@pytest.mark.parametrize("language", ["en", "es", "fr", "de"])
def test_a_guests_given_name_is_two_words_of_their_language_and_a_number(language):
    guest = reader(language)
    guest.post("/play/bot/")

    *words, number = str(guest.get("/").context["user"]).split()
    assert re.fullmatch("[0-9]{2}", number)
    for word, choices in zip(words, NAME_WORDS[language], strict=True):
        assert word in choices.split()


def test_a_players_own_data_is_the_same_in_every_language(mia):
    played(mia, "fierce", 0, 0, 0, 0)

    german = mia.get("/accounts/data.json", headers={"Accept-Language": "de"})

    assert "Fierce bot" in german.text
    assert german.json() == mia.get("/accounts/data.json").json()
