"""Progress bars and messages on standard error, and tables on standard output."""

import logging
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

lazy from rich.console import Console
lazy from rich.progress import Progress

from trigpoint.execution.progress import display
from trigpoint.experiments.tables import shown


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar redirects it.
        print(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), file=sys.stderr)


@contextmanager
def show_progress(logger: logging.Logger) -> Iterator[None]:
    """Bars appear only on a terminal, so that logs stay readable."""
    handler, level = _Messages(), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        if sys.stderr.isatty():
            with _bars():
                yield
        else:
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def _bars() -> Iterator[None]:
    progress = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)

    def track(items: Iterable[Any], description: str, total: int | None) -> Iterator[Any]:
        progress.start()
        task = progress.add_task(description, total=total)
        try:
            for item in items:
                yield item
                progress.advance(task)
        finally:
            progress.remove_task(task)
            if not progress.tasks:
                progress.stop()

    token = display.set(track)
    try:
        yield
    finally:
        display.reset(token)
        progress.stop()


def print_figures(figures: Mapping[str, float | None]) -> None:
    width = max(map(len, figures))
    for name, value in figures.items():
        print(f"{name:<{width}}  {shown(value):>5}")
