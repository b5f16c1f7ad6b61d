"""Options that several jobs share."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from trigpoint.corpus.choices import Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.inputs import TREE_FORMATS, format_of
from trigpoint.formats.toml import read_toml

File = str | PathLike[str]
ArgumentTables = Mapping[str, Mapping[str, str]]  # for each language, the function of each argument relation


def argument_tables(source: File | ArgumentTables | None, languages: Sequence[str]) -> ArgumentTables:
    """A TOML file has a `[language]` table of `relation = "function"` for each language whose table it replaces."""
    if source is None or isinstance(source, Mapping):
        return source or {}
    tables = read_toml(Path(source))
    for language, table in tables.items():
        if language not in languages:
            raise TrigpointError(
                f"has a table [{language}], but only {', '.join(languages)} can have one", Path(source)
            )
        is_table = isinstance(table, dict) and all(isinstance(name, str) for name in table.values())
        if not is_table or any(not name or set(name) & set(" \t\n,|=") for name in table.values()):
            raise TrigpointError(f'expected [{language}] and then lines such as SUBJ = "nsubj"', Path(source))
    return tables


def sentence_format(output: Path, chosen: Format | None) -> Format:
    kind = chosen or ("text" if output.name.removesuffix(".gz").endswith(".txt") else format_of(output, "conllu"))
    if kind not in ("text", "conllu", "bio"):
        raise TrigpointError(f"is named as {kind}, but sentences are to be written; name it .conllu", output)
    return kind


def tree_format(output: Path) -> Format:
    if (kind := format_of(output, "lean")) not in TREE_FORMATS:
        raise TrigpointError(f"is named as {kind}, but brackets are to be written; name it .lean", output)
    return kind


def require_seed(seed: int) -> None:
    if not 0 <= seed < 2**31:
        raise TrigpointError(f"the seed must be from 0 to {2**31 - 1}, not {seed}")
