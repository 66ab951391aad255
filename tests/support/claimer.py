"""A player who claims whatever the state offers, as soon as it is due."""

import asyncio
import contextlib

from websockets.exceptions import ConnectionClosed

from tests.support.players import Player

LOOK_S = 0.1


class Claimer(Player):
    def __init__(self, socket, **options):
        super().__init__(socket, **options)
        self.claims_sent = 0
        self._claiming = asyncio.create_task(self._keep_claiming())

    def stop_claiming(self):
        self._claiming.cancel()

    async def close(self):
        self.stop_claiming()
        await super().close()

    async def _keep_claiming(self):
        with contextlib.suppress(ConnectionClosed):
            while not self.closed:
                claim = self.state and self.state["claim"]
                if claim and claim["seat"] == self.state["seat"] and self.clock >= claim["at"]:
                    self.claims_sent += 1
                    await self.send("claim")
                await asyncio.sleep(LOOK_S)
