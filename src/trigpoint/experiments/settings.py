"""The TOML file that describes an experiment."""

import hashlib
from dataclasses import MISSING, dataclass, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from trigpoint.corpus.choices import DEFAULT_ENCODER
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.toml import read_toml

_KINDS: dict[Any, tuple[type, str]] = {
    str: (str, "a string"),
    int: (int, "a whole number, from 0 for the seed and else from 1"),
    Path: (str, "a file's name"),
    Path | None: (str, "a file's name"),
    dict[str, Path]: (dict, "a table with a file's name for each language"),
}


@dataclass(frozen=True)
class Settings:
    language: str
    target: Path
    sources: dict[str, Path]
    expert: Path  # a parser's folder
    gold: Path | None = None  # without it, the target has gold trees, and every fifth row is tested on
    runs: int = 50
    large: int = 100_000
    small: int = 4_000
    encoder: str = DEFAULT_ENCODER
    seed: int = 0

    @classmethod
    def read(cls, path: Path) -> Self:
        """Names of files are relative to the TOML file."""
        given, known = read_toml(path), {own.name: own for own in fields(cls)}
        for key, value in given.items():
            if key not in known:
                nearest = get_close_matches(key, known, 1, 0)[0]
                raise TrigpointError(f"has the unknown key '{key}'; the nearest valid one is '{nearest}'", path)
            kind, described = _KINDS[known[key].type]
            is_table = kind is not dict or (
                isinstance(value, dict) and value and all(isinstance(v, str) for v in value.values())
            )
            if type(value) is not kind or not is_table or (isinstance(value, int) and value < (key != "seed")):
                raise TrigpointError(f"'{key}' must be {described}", path)
        if missing := [name for name, own in known.items() if own.default is MISSING and name not in given]:
            raise TrigpointError(f"lacks the key '{missing[0]}'", path)
        files: dict[str, Path] = {key: path.parent / given[key] for key in ("target", "expert", "gold") if key in given}
        given.update(files, sources={language: path.parent / name for language, name in given["sources"].items()})
        return cls(**given)

    def signature(self, version: str) -> str:
        """Equal signatures mean the same release, settings and contents of all inputs."""
        digest = hashlib.sha256()
        for path in filter(None, (self.target, *self.sources.values(), self.expert, self.gold)):
            for file in sorted(path.iterdir()) if path.is_dir() else [path]:
                digest.update(file.read_bytes() if file.is_file() else b"")
        numbers = (f"{name}:{getattr(self, name)}" for name in ("runs", "large", "small", "seed"))
        named = (
            f"trigpoint:{version}",
            f"{'+'.join(self.sources)}>{self.language}",
            f"encoder:{Path(self.encoder).name}",
        )
        return "|".join([*named, *numbers, f"data:{digest.hexdigest()[:12]}"])
