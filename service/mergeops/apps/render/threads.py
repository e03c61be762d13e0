"""How many targets are rendered at once."""

import os
from concurrent.futures import ThreadPoolExecutor

from mergeops.apps.render import sandbox

# A server runs several jobs at once, and its pod may have little of the memory of a node with many cores.
MAX_ON_A_SERVER = 8


def rendering_threads() -> ThreadPoolExecutor:
    """One for each core, and one more, which reads a program's output while the others wait for theirs."""
    count = (os.cpu_count() or 1) + 1
    return ThreadPoolExecutor(min(count, MAX_ON_A_SERVER) if sandbox.is_on_a_server() else count)
