"""Arrays kept between runs in the user's cache folder. Deleting them costs time and nothing else."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import staged
from trigpoint.formats.stored import Arrays

LEAST_ROWS = 5_000  # fewer are made in a moment, and leave nothing behind
MOST_BYTES = 4 << 30
_VERSION = 1


def digest(*parts: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(b"".join(parts), digest_size=8).digest(), "little", signed=True)


def packed(strings: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join([*strings, ""]).encode(), np.uint8)


def unpacked(array: NDArray[np.uint8]) -> list[str]:
    return array.tobytes().decode().split("\n")[:-1]


def recall(name: object) -> Arrays | None:
    try:
        os.utime(path := _path(name))  # those used longest ago are dropped first
        return load_file(path)
    except OSError, SafetensorError:
        return None


def keep(name: object, arrays: Arrays, rows: int) -> None:
    if rows < LEAST_ROWS:
        return
    path = _path(name)
    with suppress(OSError, SafetensorError, TrigpointError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with staged(path) as temporary:
            save_file({key: np.ascontiguousarray(array) for key, array in arrays.items()}, temporary)
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            temporary.replace(path)
        total = 0
        for other in sorted(path.parent.glob("*.safetensors"), key=lambda one: -one.stat().st_mtime):
            total += other.stat().st_size
            if total > MOST_BYTES and other != path:
                other.unlink()


def cached(name: object, state: int, build: Callable[[], tuple[Arrays, int]]) -> Arrays:
    """What was kept under this name, if that was in the same `state`. `build` gives arrays and their number of rows."""
    if (known := recall(name)) is not None and known.pop("state")[0] == state:
        return known
    arrays, rows = build()
    keep(name, arrays | {"state": np.array([state])}, rows)
    return arrays


def _path(name: object) -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser())
    return home / "trigpoint" / f"{hashlib.sha256(ascii((_VERSION, name)).encode()).hexdigest()[:32]}.safetensors"
