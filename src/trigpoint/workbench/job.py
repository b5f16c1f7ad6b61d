"""What the page does with a kind of files."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from trigpoint.corpus.arrays import Ints
from trigpoint.search.scene import Scene
from trigpoint.workbench.fields import Fields
from trigpoint.workbench.saving import Rewrite

Json = dict[str, Any]


class Job(ABC):
    @abstractmethod
    def description(self) -> Json: ...

    @abstractmethod
    def orders(self) -> dict[str, Callable[[], Ints]]:
        """Its own ways to go through the rows, by name."""

    @abstractmethod
    def shown(self, row: int, languages: list[str], fields: Fields) -> tuple[Scene, Json]:
        """The row's scene with all its lines, and what else the page says about it."""

    @abstractmethod
    def rewrites(self, row: int, fields: Fields) -> list[Rewrite]:
        """What an action of the page comes to in the files."""
