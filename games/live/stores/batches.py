"""Many callers, one call: requests that come while a call is out share the next."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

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
        self._asked: list[tuple[Request, asyncio.Future[Answer]]] = []
        self._waiting = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def ask(self, request: Request) -> asyncio.Future[Answer]:
        if not self._task:
            self._task = asyncio.create_task(self._keep_calling(), context=contextvars.Context())
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._asked.append((request, answer))
        self._waiting.set()
        return answer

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
        asked, self._asked = self._asked, []
        answers: Sequence[Answer | Exception]
        try:
            answers = await self._call([request for request, _ in asked])
        except Exception as error:
            answers = [error] * len(asked)
        for (_, future), answer in zip(asked, answers, strict=True):
            if future.cancelled():
                continue
            if isinstance(answer, Exception):
                future.set_exception(answer)
            else:
                future.set_result(answer)
