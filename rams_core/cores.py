"""How many cores this process may use."""

import multiprocessing
import os


def cores() -> int:
    """Returns how many cores to use. A worker process gets 1, since its fellows have the rest."""
    if multiprocessing.parent_process():
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
