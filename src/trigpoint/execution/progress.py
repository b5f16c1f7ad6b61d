"""A hook through which long work reports how far it is. It is silent until a display is installed."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any

Display = Callable[[Iterable[Any], str, int | None], Iterator[Any]]

display: ContextVar[Display | None] = ContextVar("display", default=None)


def track[Item](items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    show = display.get()
    return show(items, description, total) if show else iter(items)
