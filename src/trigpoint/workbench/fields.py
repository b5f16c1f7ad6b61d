"""What the page sends, checked as it is read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from trigpoint.corpus.errors import TrigpointError


@dataclass(frozen=True)
class Fields:
    values: Mapping[str, Any]

    def has(self, name: str) -> bool:
        return self.values.get(name) is not None

    def number(self, name: str, allowed: Collection[int] = range(1 << 62)) -> int:
        value = self.values.get(name)
        if type(value) is not int or value not in allowed:
            raise self._refusal(name)
        return value

    def text(self, name: str, allowed: Collection[str] | None = None) -> str:
        value = self.values.get(name)
        if not isinstance(value, str) or (allowed is not None and value not in allowed):
            raise self._refusal(name)
        return value

    def texts(self, name: str) -> list[str]:
        values = self.values.get(name, [])
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            raise self._refusal(name)
        return values

    def _refusal(self, name: str) -> TrigpointError:
        return TrigpointError(f"the request's {name} cannot be {self.values.get(name)!r:.40}")
