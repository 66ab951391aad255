"""Posting notifications, on threads of their own, so that a slow service holds up nothing else."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http import HTTPStatus

from lobby.models import PushKey, PushSubscription
from lobby.notifications import CHALLENGED
from lobby.push import calls
from lobby.push.services import service_of
from realtime import db
from realtime.bus import Message
from realtime.errors import UnavailableError
from realtime.process import Process

GRACE_S = 3
"""Time for a player who has Speed open to answer there, and so get no notification."""
TIMEOUT_S = 10
GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)

logger = logging.getLogger(__name__)

_threads = ThreadPoolExecutor(8, "speed-push")


def listen(process: Process) -> None:
    async def after_grace(message: Message) -> None:
        await asyncio.sleep(GRACE_S)
        await send(partial(calls.for_challenge, message["invite"]))

    process.bus.on(CHALLENGED, lambda message: process.jobs.start(after_grace(message)))


async def send(find_call: Callable[[], calls.Call | None]) -> None:
    """It is tried once. Whatever is lost is still on the player's front page."""
    try:
        # Most sites have no key, so that is asked first.
        key = await db.read(PushKey.objects.first)
        if not (key and (call := await db.read(find_call))):
            return
        deliveries = await db.write(calls.deliveries, call)
        await asyncio.gather(*(_deliver(each, key) for each in deliveries))
    except UnavailableError as error:
        logger.warning("A notification was not sent. %s", error)


async def _deliver(delivery: calls.Delivery, key: PushKey) -> None:
    if not await asyncio.wrap_future(_threads.submit(post, delivery, key)):
        gone = PushSubscription.objects.filter(endpoint=delivery.subscription.endpoint)
        await db.write(gone.delete)


def post(delivery: calls.Delivery, key: PushKey) -> bool:
    """False if the subscription is gone. Its address is a secret, so no log has it."""
    # Imported here, because they are slow to load and large, and most sites never need them.
    import requests
    from py_vapid import Vapid
    from pywebpush import WebPushException, webpush

    to = delivery.subscription
    if not (service := service_of(to.endpoint)):
        return False
    vapid = Vapid.from_pem(key.private_pem.encode())
    vapid.conf["no-strict"] = True  # It would refuse a host name with no dot.
    with requests.Session() as session:
        session.max_redirects = 0
        try:
            webpush(
                {"endpoint": to.endpoint, "keys": {"p256dh": to.p256dh, "auth": to.auth}},
                delivery.payload.decode(),
                vapid_private_key=vapid,
                vapid_claims={"sub": f"https://{to.site}"},
                ttl=int(delivery.life.total_seconds()),
                headers={"Urgency": "high"},
                timeout=TIMEOUT_S,
                requests_session=session,
            )
        except WebPushException as error:
            status = getattr(error.response, "status_code", None)
            if status in GONE:
                return False
            logger.warning("%s refused a notification, with status %s.", service, status)
        except requests.RequestException as error:
            logger.warning("%s took no notification: %s.", service, type(error).__name__)
    return True
