"""Every message in the source has a translation in each language, and that is what ships."""

import gettext
import os
import re
import shutil
import subprocess
import sys

import polib
import pytest
from django.conf import settings

from tests.support.catalogs import DOMAINS, LOCALE, PLACES, pseudo, read
from tests.support.machine import PACKAGES, ROOT, need

LANGUAGES = [code for code, _ in settings.LANGUAGES if code != "en"]
ADVICE = "Run scripts/translate, and see docs/developing/translations.md."

every_catalog = pytest.mark.parametrize(
    ("language", "domain"), [(language, domain) for language in LANGUAGES for domain in DOMAINS]
)


def messages(catalog):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in catalog}


def pairs(entry):
    """Each form of an entry, in English and translated."""
    if entry.msgid_plural:
        return [(entry.msgid_plural, form) for form in entry.msgstr_plural.values()]
    return [(entry.msgid, entry.msgstr)]


def specials(text):
    return set(re.findall('["<>&%{}]', PLACES.sub("", text)))


def faults_of(entry):
    for english, translated in pairs(entry):
        wanted, found = (set(PLACES.findall(text)) for text in (english, translated))
        # "One more" needs no number, in a form that is for one alone.
        may_drop = {"%(count)s", "{count}"} if entry.msgid_plural else set()
        is_last = translated == pairs(entry)[-1][1]
        if not translated.strip() or entry.fuzzy:
            yield "missing"
        elif found - wanted or wanted - found - (set() if is_last else may_drop):
            yield "placeholders differ"
        elif specials(translated) - specials(english):
            yield "has a character that would break its page"


def test_the_catalogues_hold_just_the_messages_in_the_source(tmp_path):
    need("xgettext")
    for name in [*PACKAGES, "scripts"]:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "manage.py", tmp_path)
    env = os.environ | {"PYTHON": sys.executable, "DJANGO_SETTINGS_MODULE": "speedsite.settings"}

    subprocess.run([tmp_path / "scripts/translate"], env=env, check=True)

    for language in LANGUAGES:
        for domain in DOMAINS:
            fresh = read(language, domain, tmp_path / "speedsite" / "locale")
            assert messages(read(language, domain)) == messages(fresh), ADVICE


def test_xgettext_finds_every_message_in_the_scripts():
    """It passes over some modern JavaScript without a word."""
    scripts = [
        path for path in ROOT.glob("*/static/**/*.js") if not {"vendor", "bundles"} & {*path.parts}
    ]
    called = {
        message.replace("\\n", "\n")
        for path in scripts
        for message in re.findall(r'\bn?gettext\(\s*"([^"]*)"\s*[,)]', path.read_text())
    }

    assert called
    assert called <= {entry.msgid for entry in read(LANGUAGES[0], "djangojs")}


@every_catalog
def test_each_message_is_translated_with_its_placeholders(language, domain):
    catalog = read(language, domain)

    assert len(catalog) > 0
    assert [(entry.msgid, fault) for entry in catalog for fault in faults_of(entry)] == []


@every_catalog
def test_the_compiled_catalogue_is_up_to_date(language, domain):
    compiled = gettext.translation(domain, LOCALE, [language])
    for entry in read(language, domain):
        key = f"{entry.msgctxt}\x04{entry.msgid}" if entry.msgctxt else entry.msgid
        if entry.msgid_plural:
            forms = {compiled.ngettext(key, "", count) for count in range(200)}
            assert forms == set(entry.msgstr_plural.values()), ADVICE
        else:
            assert compiled.gettext(key) == entry.msgstr, ADVICE


@pytest.mark.parametrize(
    ("translated", "fault"),
    [
        ("", "missing"),
        ("%(nombre)s gana", "placeholders differ"),
        ("Gana", "placeholders differ"),
        ('"%(name)s" gana', "has a character that would break its page"),
        ("%(name)s gana al 100%", "has a character that would break its page"),
    ],
)
def test_a_planted_mistake_is_found(translated, fault):
    assert list(faults_of(polib.POEntry(msgid="%(name)s wins", msgstr=translated))) == [fault]


def test_the_pseudo_language_is_longer_and_keeps_placeholders():
    made = pseudo("Race to play <b>all</b> cards, %(name)s")

    assert PLACES.findall(made) == ["<b>", "</b>", "%(name)s"]
    assert len(PLACES.sub("", made)) >= 1.4 * len("Race to play all cards, ")
    assert not re.search("[A-Za-z]", PLACES.sub("", made))
