"""Many callers, one call: requests that come while a call is out share the next."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

logger = logging.getLogger(__name__)

Request = TypeVar("Request")
Answer = TypeVar("Answer")


class Batches(Generic[Request, Answer]):
    def __init__(
        self, call: Callable[[list[Request]], Awaitable[Sequence[Answer]]], gap_s: float = 0
    ) -> None:
        """`call` answers in order. If it raises, everyone in the batch gets the error.

        After each call, the next waits for `gap_s`, and so gathers more.
        """
        self._call = call
        self._gap_s = gap_s
        self._requests: list[Request] = []
        self._takers: list[Callable[[Answer | Exception], None]] = []
        self._waiting = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def ask(self, request: Request) -> asyncio.Future[Answer]:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self.submit(request, partial(_settle, answer))
        return answer

    def submit(self, request: Request, take: Callable[[Answer | Exception], None]) -> None:
        """As `ask`, but `take` is called with the answer, which costs no task."""
        if not self._task:
            self._task = asyncio.create_task(self._keep_calling(), context=contextvars.Context())
        self._requests.append(request)
        self._takers.append(take)
        self._waiting.set()

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    async def _keep_calling(self) -> None:
        while await self._waiting.wait():
            self._waiting.clear()
            await self._call_once()
            if self._gap_s:
                await asyncio.sleep(self._gap_s)

    async def _call_once(self) -> None:
        requests, takers, self._requests, self._takers = self._requests, self._takers, [], []
        answers: Sequence[Answer | Exception]
        try:
            answers = await self._call(requests)
        except Exception as error:
            answers = [error] * len(requests)
        for take, answer in zip(takers, answers, strict=True):
            try:
                take(answer)
            except Exception:
                logger.exception("An answer could not be passed on.")


def _settle(future: asyncio.Future[Answer], answer: Answer | Exception) -> None:
    if future.done():
        return
    if isinstance(answer, Exception):
        future.set_exception(answer)
    else:
        future.set_result(answer)
