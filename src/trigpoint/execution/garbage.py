"""The garbage collector's setting in Trigpoint's own processes."""

import gc


def collect_garbage_seldom() -> None:
    """Imports and corpora make millions of objects and hardly a cycle, so the usual rate only costs time."""
    gc.set_threshold(200_000, 5, 5)
