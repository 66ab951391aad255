"""Has this process's tables read their pair's record again when a void or a merge changes it."""

from games.history.pair_record import CHECK_RECORDS
from games.live.consumer import TableConsumer
from realtime.bus import Message
from realtime.process import Process


def listen(process: Process) -> None:
    """There is no poll: if the message is lost, the next rematch or connection puts it right."""

    def receive(message: Message) -> None:
        for socket in process.connections.sockets([message["user"]]):
            if isinstance(socket, TableConsumer):
                process.jobs.start(socket.read_record())

    process.bus.on(CHECK_RECORDS, receive)
