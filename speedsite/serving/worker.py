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

STOP_SECONDS = 40
"""More than all the steps of `stopping.wind_down` can take."""
BACKLOG = 1024


def on_stop_signals(stop: Callable[[], None]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: stop())
    signal.signal(signal.SIGINT, lambda *_: stop())
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it.
        signal.signal(signal.SIGHUP, lambda *_: stop())


def _terminate() -> None:
    os.kill(os.getpid(), signal.SIGTERM)


def _stop_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    _terminate()
    time.sleep(STOP_SECONDS)
    os._exit(1)  # Nobody is left to kill a worker that hangs.


def main() -> None:
    # Every way of stopping becomes SIGTERM, which ends us at once until the server takes it over.
    on_stop_signals(_terminate)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()

    gc.set_threshold(50_000)  # For the imports. `tuning.Collector` takes over after them.
    # Imported late: they are slow, and must not be interrupted by a KeyboardInterrupt.
    from speedsite.asgi import application  # First, because it sets Django up.

    # isort: split
    from realtime import runtime
    from speedsite import jobs
    from speedsite.ops.tuning import favour_the_event_loop

    fd, name = sys.argv[1:]
    server = import_module(f"speedsite.serving.{name}_server")
    favour_the_event_loop()
    runtime.extensions.append(jobs.start_for_serve)
    server.serve(application, socket.socket(fileno=int(fd)))


if __name__ == "__main__":
    main()
