"""The garbage collector's setting in Trigpoint's own processes."""

import gc
import sys


def collect_garbage_seldom() -> None:
    """Imports and corpora make millions of objects and hardly a cycle, so the usual rate only costs time."""
    gc.set_threshold(200_000, 5, 5)


def skip_last_collection() -> None:
    """It delays the exit. But Triton, which torch can load, prints a list of its objects if they are not collected."""
    if "triton" not in sys.modules:
        gc.freeze()
