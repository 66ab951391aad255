import os
import sys

NICENESS = 10


def lower_thread_priority() -> None:
    """From now on this thread gets a tenth of a core that it shares with the event loop."""
    if sys.platform == "linux":  # Elsewhere this would slow the whole process, not the thread.
        os.nice(max(0, NICENESS - os.nice(0)))
