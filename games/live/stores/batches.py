"""Many callers, one call: requests that come while a call is out share the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Request = TypeVar("Request")
Answer = TypeVar("Answer")


class Batches(Generic[Request, Answer]):
    def __init__(self, call: Callable[[list[Request]], Awaitable[Sequence[Answer]]]) -> None:
        """`call` answers in order. If it raises, everyone in the batch gets the error."""
        self._call = call
        self._requests: list[Request] = []
        self._answers: list[asyncio.Future[Answer]] = []
        self._waiting = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def ask(self, request: Request) -> asyncio.Future[Answer]:
        self._task = self._task or asyncio.create_task(self._keep_calling())
        answer: asyncio.Future[Answer] = self._task.get_loop().create_future()
        self._requests.append(request)
        self._answers.append(answer)
        self._waiting.set()
        return answer

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    async def _keep_calling(self) -> None:
        while await self._waiting.wait():
            self._waiting.clear()
            requests, answers, self._requests, self._answers = self._requests, self._answers, [], []
            try:
                for answer, result in zip(answers, await self._call(requests), strict=True):
                    if not answer.done():
                        answer.set_result(result)
            except Exception as error:
                for answer in answers:
                    if not answer.done():
                        answer.set_exception(error)
