"""Short names for settings and models, which tell whether stored results still hold."""

import hashlib
from collections.abc import Iterable
from os import PathLike
from pathlib import Path


def fingerprint(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:32]


def model_fingerprint(name: str | PathLike[str] | None) -> str:
    """A name, and the state of the files if it is a folder's, since a model can be trained again in its place."""
    files: Iterable[Path] = sorted(Path(name).rglob("*")) if name and Path(name).is_dir() else []
    return fingerprint(str(name), [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
