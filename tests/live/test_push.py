"""Notifications from a real server to a stand-in service, which is slow to answer."""

import asyncio
from contextlib import closing

from tests.conftest import QUICK_PLAY
from tests.support.players import Visitor, eventually
from tests.support.push_service import PushService
from tests.support.servers import Site


def turn_on(visitor, service):
    """As through a proxy that has https."""
    visitor.http.headers["X-Forwarded-Proto"] = "https"
    subscription = service.subscribe(visitor.get("/push/").json()["key"])
    headers = {
        "X-CSRFToken": visitor.http.cookies["csrftoken"],
        "Origin": f"https{visitor.url[4:]}",
    }
    visitor.http.post("/push/", data=subscription.fields, headers=headers).raise_for_status()
    del visitor.http.headers["X-Forwarded-Proto"]
    return subscription


async def test_both_kinds_arrive_while_play_goes_on_and_an_expired_one_is_dropped(
    prepared_data, seat
):
    with closing(PushService()) as service:
        env = QUICK_PLAY | {
            "SPEED_PUSH_SERVICES": service.url,
            "SPEED_TRUSTED_PROXIES": "127.0.0.1",
        }
        with closing(Site(prepared=prepared_data, **env)) as site:
            mia, leo = Visitor(site.start().url), Visitor(site.url)
            table = leo.go(link := mia.go("/play/friend/"))
            phones = turn_on(mia, service), turn_on(leo, service)
            phones[0].status = 410
            service.answering.clear()
            ann = Visitor(site.url)
            other_table = ann.go(mia.go("/play/friend/"))
            site.sql(
                f"UPDATE games_series SET closed_at = created_at WHERE id = '{_id(other_table)}'"
            )

            challenge = ann.go(f"/play/again/{other_table.split('/')[2]}/")
            waiting = await seat(leo, table)
            await eventually(lambda: len(phones[0].received) == 2)

            assert {each["url"] for each in phones[0].received} == {challenge, link}
            await seat(mia, table)
            await waiting.until(phase="playing")
            assert (await asyncio.to_thread(mia.get, "/")).status_code == 200
            service.answering.set()
            left = "SELECT endpoint FROM lobby_pushsubscription"
            await eventually(lambda: site.sql(left) == [(phones[1].fields["endpoint"],)])
            assert phones[1].received == []


def _id(table):
    return table.split("/")[2].replace("-", "")
