"""How many threads are worth starting."""

import os
import sys

MAX_THREADS = 6


def thread_count() -> int:
    if sys.version_info >= (3, 13):
        return min(os.process_cpu_count() or 1, MAX_THREADS)
    return min(os.cpu_count() or 1, MAX_THREADS)  # on GPU hosts, whose Python lags behind
