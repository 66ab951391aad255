"""What the table's page keeps the same in every language, and the picker in its menu."""

import re

import pytest
from django.conf import settings

from tests.site.conftest import Person, played

CODES = [code for code, _ in settings.LANGUAGES]
FOR_SCRIPTS = re.compile(
    r'\b(?:data-(?:socket|seat|sends|emote|face|overlay|url|preference)|aria-keyshortcuts)="[^"]*"'
    r'|<kbd translate="no">\w</kbd>'
    r'|translate="no"><b>\w</b>'
)


def table_in(language, person, series):
    person.cookies[settings.LANGUAGE_COOKIE_NAME] = language
    return person.get(f"/t/{series.pk}/").text


@pytest.mark.parametrize("language", CODES[1:])
def test_commands_keys_and_card_faces_do_not_change_with_the_language(language):
    mia = Person("Mia")
    series = played(mia, Person("Leo"), 0)[0]

    english, other = (table_in(code, mia, series) for code in ("en", language))

    assert f'<html lang="{language}"' in other
    assert 'data-emote="nice"' in FOR_SCRIPTS.findall(english)
    assert sorted(FOR_SCRIPTS.findall(other)) == sorted(FOR_SCRIPTS.findall(english))


def test_the_menu_offers_every_language_and_leads_back_to_the_table():
    mia = Person("Mia")
    series = played(mia, Person("Leo"), 0)[0]

    picker = re.search('<dialog id="language".*?</dialog>', table_in("en", mia, series), re.S)[0]

    assert re.findall(r'name="language" value="([\w-]+)"', picker) == CODES
    assert f'name="next" value="/t/{series.pk}/"' in picker
