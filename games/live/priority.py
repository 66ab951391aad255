import os
import sys

NICENESS = 10


def give_way_to_play() -> None:
    """From now on, this thread gets a tenth of a core that the event loop also wants."""
    if sys.platform == "linux":  # Elsewhere this would slow the whole process, not the thread.
        os.nice(max(0, NICENESS - os.nice(0)))
