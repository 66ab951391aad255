"""What follows the reader's language in the lobby, and what must not."""

import html
import re

import pytest
from django.utils import translation

from lobby.codes import find_codes
from tests.site.conftest import Person, befriend, challenge, without_name_tags

in_each_language = pytest.mark.parametrize("language", ["es", "fr", "de"])


def translated(language, english):
    with translation.override(language):
        words = translation.gettext(english)
    assert words != english
    return words


def reading(language, person):
    person.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    return person


@pytest.mark.parametrize(
    "message",
    [
        "¡Hola! ¿Juegas conmigo? Tu cuenta de mamá ya va. Código:{}.",
        "Ven a jugar, te reto: ¿{}?",
        "Tu joues\N{NARROW NO-BREAK SPACE}? Tape «\N{NO-BREAK SPACE}{}\N{NO-BREAK SPACE}» à côté",
        "Ma mère te prête une carte, ça te va ? Code : {}",
        "Hey, wer hat Karten? Mach mit, der Einladungscode heißt „{}“. Danke, Mutter!",
    ],
)
@pytest.mark.parametrize("typed", ["XHWR43", "xhwr43", "XHW R43", "XHWRTM"])
def test_a_code_is_found_in_a_message_in_any_language(message, typed):
    assert find_codes(message.format(typed))[0] == typed.replace(" ", "").upper()


@pytest.mark.parametrize(
    "message",
    [
        "Mi cuenta ya va, el código es xhwrtm",
        "Mi cuenta ya va, el CODIGO es xhwrtm",
        "Tu peux entrer, le code c'est xhwrtm",
        "Hol die Karten, der Code lautet xhwrtm",
        "Hol die Karten, der Kode ist xhwrtm",
    ],
)
def test_the_word_for_code_tells_one_from_ordinary_words(message):
    found = find_codes(message)

    assert found[0] == "XHWRTM"
    assert len(found) > 1


def test_an_accent_does_not_cut_a_code_out_of_a_longer_word():
    assert find_codes("Glückwunsch, Rückkehr, détacher") == []


@pytest.mark.slow
@in_each_language
def test_each_player_reads_the_terms_in_their_own_language(language, mia, leo):
    befriend(mia, leo)
    invite = challenge(mia, leo, handicap=2).url
    theirs = translated(language, "Cards: {name} {theirs}, you {yours}")

    assert "Cards: you 22, leo 18" in without_name_tags(mia.get(invite))
    page = without_name_tags(reading(language, leo).get(invite))
    assert theirs.format(name="mia", theirs=22, yours=18) in page


@in_each_language
def test_a_links_preview_is_in_the_language_of_whoever_fetches_it(language, mia, client):
    invite = mia.post("/play/friend/").url

    page = reading(language, client).get(invite).text

    title = html.unescape(re.search('og:title" content="([^"]*)"', page)[1])
    assert title == translated(language, "%(name)s wants to play Speed") % {"name": "mia"}
    assert re.search('og:url" content="([^"]*)"', page)[1].endswith(invite)


@pytest.mark.slow
@in_each_language
def test_the_front_page_posts_the_same_values_in_any_language(language, mia):
    def values():
        return re.findall(r'type="radio"[^>]* value="([^"]*)"', mia.get("/").text)

    english = values()
    reading(language, mia)

    assert values() == english
    assert {"3", "them", "patient"} < set(english)
    assert translated(language, "Best of six") in html.unescape(mia.get("/").text)


@in_each_language
def test_a_refusal_is_in_the_language_of_whoever_asked(language):
    asker = reading(language, Person("ana"))

    response = asker.post("/friends/999999/accept/", headers={"Accept": "application/json"})

    assert response.status_code == 410
    assert response.json() == {"message": translated(language, "That player isn't here any more.")}
