"""The command line: argument parsing and printing only."""

import atexit
import logging
import os
import signal
import sys

from cyclopts import CycloptsError

from trigpoint.cli.commands import app
from trigpoint.cli.display import show_progress
from trigpoint.corpus.errors import TrigpointError
from trigpoint.execution.garbage import collect_garbage_seldom, skip_last_collection


def main(arguments: list[str] | None = None) -> int:
    # Trigpoint runs its own threads, and its matrix products are too small for more.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_seldom()
    atexit.register(skip_last_collection)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that partial files are removed
    try:
        with show_progress(logging.getLogger("trigpoint")):
            app(arguments, exit_on_error=False, print_error=False, result_action="return_value")
    except (TrigpointError, CycloptsError) as error:
        print(f"trigpoint: {error}", file=sys.stderr)
        return 1 if isinstance(error, TrigpointError) else 2
    except MemoryError:
        print("trigpoint: out of memory; no output was written", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("trigpoint: interrupted; no partial output was left", file=sys.stderr)
        return 130
    return 0
