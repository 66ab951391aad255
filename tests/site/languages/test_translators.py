"""A browser's translator is kept off names, codes and ranks."""

import re
from html.parser import HTMLParser

import pytest
from django.test import Client

from games.bidi import with_names
from games.table import commands as c
from lobby.accounts.devices import codes
from lobby.models import Invite, User
from tests.site.conftest import PASSWORD, Person, answer, befriend, challenge, played

VOID_TAGS = {"br", "hr", "img", "input", "link", "meta"}
NOT_PROSE = {"script", "title"}


class Translatable(HTMLParser):
    """Collects the text that a translator would rewrite."""

    def __init__(self, html):
        super().__init__()
        self.texts, self._translates = [], [True]
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        assert not any("<bdi" in (value or "") for _, value in attrs), attrs
        if tag not in VOID_TAGS:
            said = dict(attrs).get("translate")
            translates = said == "yes" if said else self._translates[-1]
            self._translates.append(translates and tag not in NOT_PROSE)

    def handle_endtag(self, tag):
        if tag not in VOID_TAGS:
            self._translates.pop()

    def handle_data(self, data):
        assert "<bdi" not in data, "escaped twice"
        if self._translates[-1]:
            self.texts.append(data.strip())


@pytest.mark.slow
def test_no_page_has_a_name_or_a_code_in_translatable_text():
    rose, hunter, pip, wolf, sky, ivy = map(
        Person, ["Rose", "Hunter", "Pip", "Wolf", "Sky", "O'Ivy"]
    )
    guest = Person("LuckyOtter1", is_guest=True)
    staff = Person("Boss", is_staff=True, is_superuser=True)
    for friend in (hunter, pip):
        befriend(rose, friend)
    wolf.post("/friends/request/", {"name": "Rose"})
    played(rose, Person("Storm"), 0, 0, 0, 0)
    match = played(rose, hunter, 0, then=c.Resign(0), handicap=2)[0].matches.get()
    played(rose, guest, 0)
    declined = challenge(rose, pip).url
    pip.post(f"{declined}cancel/")
    invites = [
        *(challenge(friend, rose, handicap=1).url for friend in (hunter, pip)),
        rose.post("/play/friend/", {"handicap": 1}).url,
        sky.post("/play/anyone/", {"handicap": 1}).url,
    ]
    paths = [
        *("/", "/friends/", "/profile/", "/history/", "/alerts/", "/how-to-play/", "/accounts/"),
        *("/accounts/login/", "/accounts/signup/", "/accounts/password/change/"),
        *(match.get_absolute_url(), f"/t/{match.series_id}/notices/", declined, *invites),
    ]
    readers = (rose, hunter, guest, staff, Client())
    pages = [reader.get(path) for reader in readers for path in paths]
    answer(rose, "decline", wolf)
    pages += [
        rose.post("/friends/request/", {"name": "Sky"}, follow=True),
        rose.post("/friends/block/", {"name": ivy.user.username}, follow=True),
        ivy.post("/friends/request/", {"name": "Rose"}),
        sky.get("/accounts/link/use/", {"code": codes.issue(guest.user).code}),
        sky.get("/accounts/switch/"),
        Client().post(
            "/accounts/signup/", {"username": "Dawn", "password1": PASSWORD}, follow=True
        ),
    ]

    kept = [*User.objects.values_list("username"), *Invite.objects.values_list("code")]
    kept.append([pages[-1].context["recovery_code"]])
    pattern = re.compile("|".join(re.escape(word) for [word] in kept))
    for page in pages:
        texts = Translatable(page.text).texts
        assert [text for text in texts if pattern.search(text)] == [], page.request["PATH_INFO"]


def test_the_ranks_on_pictures_of_cards_are_left_alone(client):
    for path in ("/", "/how-to-play/"):
        assert {"A", "K", "7"}.isdisjoint(Translatable(client.get(path).text).texts)


def test_a_name_in_a_sentence_is_escaped():
    sentence = with_names("You asked {name}.", name="<b>{x}")

    assert sentence == 'You asked <bdi translate="no">&lt;b&gt;{x}</bdi>.'


def test_the_json_answer_at_a_table_is_plain_text(mia):
    series, _ = played(mia, Person("O'Ivy"))

    assert mia.post(f"/t/{series.pk}/befriend/").json() == {"message": "You asked O'Ivy."}
