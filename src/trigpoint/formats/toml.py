"""TOML files."""

import tomllib
from pathlib import Path
from typing import Any

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import read_lines


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(read_lines(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise TrigpointError(f"is not valid TOML: {error}", path) from error
