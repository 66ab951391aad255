"""One process that serves the site on a socket that the supervisor opened."""

import gc
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module

STOP_SECONDS = 8


def on_stop_signals(stop: Callable[[], None]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: stop())
    signal.signal(signal.SIGINT, lambda *_: stop())
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, lambda *_: stop())


def _terminate() -> None:
    os.kill(os.getpid(), signal.SIGTERM)


def _stop_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    _terminate()
    time.sleep(STOP_SECONDS)
    os._exit(1)  # Nobody is left to kill a worker that hangs.


def _favour_the_event_loop() -> None:
    # The loop gives up the GIL at every system call, and by default waits 5 ms to get it back from
    # a thread that is drawing a page.
    sys.setswitchinterval(0.0002)
    # A full collection stops every table. Leave the code out of it, and look less often.
    import_module("speedsite.urls")
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 100)


def main() -> None:
    # Every way of stopping becomes SIGTERM, which ends us at once until the server takes it over.
    on_stop_signals(_terminate)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()

    # Imported late: they are slow, and must not be interrupted by a KeyboardInterrupt.
    from speedsite.asgi import application

    fd, name = sys.argv[1:]
    server = import_module(f"speedsite.serving.{name}_server")
    _favour_the_event_loop()
    server.serve(application, socket.socket(fileno=int(fd)))


if __name__ == "__main__":
    main()
