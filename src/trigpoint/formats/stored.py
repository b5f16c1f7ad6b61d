"""Saved models: a folder with `model.json` and `arrays.safetensors`. Opening one runs no code."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import staged

FORMAT_VERSION = 4
_DESCRIPTION, _ARRAYS = "model.json", "arrays.safetensors"

Arrays = dict[str, NDArray[Any]]


def prefixed(part: str, arrays: Arrays) -> Arrays:
    return {f"{part}.{name}": array for name, array in arrays.items()}


def unprefixed(part: str, arrays: Arrays) -> Arrays:
    return {name.removeprefix(f"{part}."): array for name, array in arrays.items() if name.startswith(f"{part}.")}


def is_model(folder: Path) -> bool:
    return (folder / _DESCRIPTION).is_file()


def require_replaceable(folder: Path) -> None:
    """Saving replaces a folder whole, so it may hold nothing but an earlier model."""
    if not os.access(folder.absolute().parent, os.W_OK):
        raise TrigpointError("cannot be written: its parent folder does not exist or is read-only", folder)
    if folder.exists() and not (folder.is_dir() and {f.name for f in folder.iterdir()} <= {_DESCRIPTION, _ARRAYS}):
        raise TrigpointError("exists and holds something other than a model; choose another name", folder)


def save_model(folder: Path, kind: str, description: Mapping[str, Any], arrays: Arrays) -> None:
    require_replaceable(folder)
    folder = folder.resolve()
    data = save({name: np.ascontiguousarray(array) for name, array in arrays.items()})
    header = {"format_version": FORMAT_VERSION, "kind": kind, "sha256": _digest(description, data)}
    text = json.dumps(header | {"model": description}, ensure_ascii=False)
    with staged(folder) as new, staged(folder) as old:
        new.mkdir()
        for name, content in ((_ARRAYS, data), (_DESCRIPTION, text.encode())):
            with (new / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        try:
            if folder.exists():
                folder.rename(old)
            new.rename(folder)
        finally:
            if old.exists() and not folder.exists():
                old.rename(folder)


@contextmanager
def open_model(folder: Path, kind: str) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """The description and arrays. A missing key or a wrong shape inside the block is reported as damage too."""
    if not is_model(folder):
        raise TrigpointError(f"is not a model folder: it has no {_DESCRIPTION}", folder)
    try:
        header = json.loads((folder / _DESCRIPTION).read_bytes())
        if header["format_version"] > FORMAT_VERSION:
            cause = (
                f"has format {header['format_version']}, and this Trigpoint reads up to {FORMAT_VERSION}; upgrade it"
            )
            raise TrigpointError(cause, folder)
        if header["kind"] != kind:
            raise TrigpointError(f"holds a model of the kind '{header['kind']}', but '{kind}' is needed here", folder)
        data = (folder / _ARRAYS).read_bytes()
        if _digest(header["model"], data) != header["sha256"]:
            raise ValueError("its checksum does not match")
        yield header["model"], load(data)
    except TrigpointError:
        raise
    except (OSError, ValueError, KeyError, TypeError, IndexError, RuntimeError, SafetensorError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0]
        raise TrigpointError(f"the model is damaged ({cause}); copy or train it again", folder) from error


def _digest(description: Mapping[str, Any], data: bytes) -> str:
    # The encoder's name is left out, so that users can point a model at their own copy of it.
    fixed = {key: value for key, value in description.items() if key != "encoder"}
    return hashlib.sha256(json.dumps(fixed, sort_keys=True).encode() + data).hexdigest()
