"""Notifications: who can turn them on, and what is then sent to whom."""

from contextlib import closing
from uuid import uuid4

import pytest

from games.models import Series
from lobby.friends import presence
from lobby.models import Invite, PushKey, PushSubscription, Tally
from lobby.push import calls, keys, sending
from lobby.push.services import service_of
from tests.site.conftest import Person, befriend, challenge
from tests.support.push_service import PushService


@pytest.fixture
def service(settings):
    with closing(PushService()) as running:
        settings.SPEED_PUSH_SERVICES = [running.url]
        yield running


def turn_on(person, service, **headers):
    subscription = service.subscribe(person.get("/push/", secure=True).json()["key"])
    assert (
        person.post("/push/", subscription.fields, secure=True, headers=headers).status_code == 200
    )
    return subscription


def send(call):
    """Whether each subscription lives on."""
    return [sending.post(each, keys.site_key()) for each in calls.deliveries(call)] if call else []


def challenged(host, friend, **terms):
    challenge(host, friend, **terms)
    return calls.for_challenge(Invite.objects.last().pk)


@pytest.fixture
def phone(mia, leo, service):
    """Leo's, who is Mia's friend."""
    befriend(mia, leo)
    return turn_on(leo, service)


def test_a_challenge_arrives_signed_and_in_the_players_language(mia, leo, service):
    befriend(mia, leo)
    phone = turn_on(leo, service, **{"Accept-Language": "de"})

    send(call := challenged(mia, leo))
    leo.post("/language/", {"language": "es"})
    Tally.objects.all().delete()
    send(challenged(mia, leo))

    german, spanish = phone.received
    assert (german["lang"], spanish["lang"]) == ("de", "es")
    assert german["title"] == "mia will ein Duell!"
    assert german["url"] == call.invite.get_absolute_url()
    assert (german["aud"], german["sub"]) == (service.url, "https://testserver")
    assert 86_000 < german["ttl"] <= 86_400


def test_nothing_is_sent_for_an_answered_challenge_or_to_someone_at_a_table(phone, mia, leo):
    call = challenged(mia, leo)
    presence.publish("process", {leo.user.pk: uuid4()})
    assert send(call) == []

    leo.post(f"{call.invite.get_absolute_url()}cancel/")

    assert calls.for_challenge(call.invite.pk) is None


def test_waiting_at_a_table_is_news_after_an_invite_but_not_after_play_anyone(phone, mia, leo):
    stranger = Person("stranger")
    for each in (stranger, leo):
        each.post("/play/anyone/")
    assert calls.for_waiting(Series.objects.get().pk, stranger.user.pk) is None
    mia.post(link := leo.post("/play/friend/").url)

    send(calls.for_waiting(Series.objects.latest("created_at").pk, mia.user.pk))

    [message] = phone.received
    assert (message["title"], message["url"]) == ("mia is waiting at the table", link)


def test_the_rate_is_limited_for_each_caller_and_for_all(phone, mia, leo, monkeypatch):
    monkeypatch.setattr(calls, "TO_PLAYER", calls.TO_PLAYER._replace(most=2))
    others = [Person(name) for name in ("ann", "bo")]
    for other in others:
        befriend(other, leo)

    for rounds, host in zip((1, 3, 1, 1), (mia, mia, *others), strict=True):
        send(challenged(host, leo, rounds=rounds))

    assert [each["title"].split()[0] for each in phone.received] == ["mia", "ann"]


@pytest.mark.parametrize(
    ("status", "lives"), [(404, False), (410, False), (500, True), (307, True)]
)
def test_only_an_expired_subscription_is_dropped_and_no_redirect_is_followed(
    phone, mia, leo, caplog, status, lives
):
    phone.status = status

    assert (send(challenged(mia, leo)), len(phone.received)) == ([lives], 1)
    assert phone.path not in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize("end", ["/push/off/", "/accounts/logout/", "a new password"])
def test_a_browser_that_is_no_longer_the_players_gets_nothing(phone, mia, leo, end):
    if end.startswith("/"):
        leo.post(end)
    else:
        leo.user.set_password("another one altogether")
        leo.user.save()

    assert send(challenged(mia, leo)) == []


@pytest.mark.parametrize(
    ("endpoint", "is_known"),
    [
        ("https://fcm.googleapis.com/fcm/send/a:b-c_d", True),
        ("https://updates.push.services.mozilla.com/wpush/v2/gAAA=", True),
        ("https://web.push.apple.com/QGx", True),
        ("https://wns2-par02p.notify.windows.com/w/?token=BQ%2bA", True),
        ("http://fcm.googleapis.com/a", False),
        ("https://fcm.googleapis.com:8443/a", False),
        ("https://fcm.googleapis.com.example.com/a", False),
        ("https://fcm.googleapis.com@example.com/a", False),
        ("https://example.com\\.push.apple.com/a", False),
        ("https://example.com#.push.apple.com/a", False),
        ("https://storage.googleapis.com/a", False),
        ("https://web.push.apple.com/a\n", False),
        ("https://127.0.0.1/a", False),
        ("", False),
    ],
)
def test_only_a_known_services_address_is_taken(endpoint, is_known):
    assert bool(service_of(endpoint)) == is_known


@pytest.mark.parametrize(
    "wrong",
    [
        {"endpoint": "https://example.com/a"},
        {"endpoint": "https://web.push.apple.com/" + "a" * 2_000},
        {"p256dh": "B" + "A" * 86},
        {"auth": "é"},
        {"auth": ""},
    ],
)
def test_a_bad_subscription_is_refused_by_its_field(mia, service, wrong):
    response = mia.post("/push/", service.subscribe("").fields | wrong, secure=True)

    assert (response.status_code, [response.json()["field"]]) == (400, [*wrong])
    assert not PushSubscription.objects.exists()


def test_the_switch_is_only_on_https_and_no_key_is_made_until_it_is_tapped(mia):
    for page in ("/friends/", "/accounts/"):
        assert 'id="push"' in mia.get(page, secure=True).text
        assert 'id="push"' not in mia.get(page).text
    assert mia.get("/push/").status_code == 404
    assert not PushKey.objects.exists()
