import asyncio

from realtime.errors import UnavailableError
from realtime.process.rechecks import Recheck
from tests.support.players import eventually


class Numbers(Recheck):
    message_types = ("numbers.check",)
    batch_size = 2

    def __init__(self, process):
        super().__init__(process)
        self.checked, self.may_answer, self.is_down = [], asyncio.Event(), False

    async def items(self, message):
        return message["numbers"] if message else range(6)

    async def check(self, batch):
        if self.is_down:
            raise UnavailableError
        self.checked.append(batch)
        await self.may_answer.wait()


async def test_what_a_message_names_goes_ahead_of_a_poll_and_is_checked_once(arbiter):
    numbers = Numbers(arbiter.process)
    poll = asyncio.create_task(numbers.run())
    await eventually(lambda: numbers.checked)

    for _ in range(3):
        arbiter.process.bus.send("anyone", {"type": "numbers.check", "numbers": [0, 9]})
    await eventually(lambda: 9 in numbers._waiting)
    assert numbers.checked == [[5, 4]]
    numbers.may_answer.set()
    await poll

    assert numbers.checked == [[5, 4], [9, 0], [3, 2], [1]]


async def test_the_next_poll_makes_up_for_an_outage(arbiter):
    numbers = Numbers(arbiter.process)
    numbers.may_answer.set()
    numbers.is_down = True
    await numbers.run({"numbers": [1]})

    numbers.is_down = False
    await numbers.run()

    assert sorted(each for batch in numbers.checked for each in batch) == list(range(6))
