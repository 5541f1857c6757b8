"""Networks and their training. `settings`, `recipes`, `layers` and `summary` need no torch."""

import os

# OpenMP reads these as torch loads. Its idle threads would spin for milliseconds, and beside any
# busy program they then take the core from the thread that they are waiting for.
os.environ.setdefault("GOMP_SPINCOUNT", "500")
os.environ.setdefault("KMP_BLOCKTIME", "0")
