"""Searching annotated text."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict, Unpack

from trigpoint.api.settings import ArgumentTables, File, argument_tables, require_seed
from trigpoint.formats.files import require_writable
from trigpoint.formats.inputs import Input
from trigpoint.models.encoder_files import encoder_name
from trigpoint.search.collection import Collection, Settings
from trigpoint.search.concordance import Concordance
from trigpoint.search.finder import find
from trigpoint.search.opening import open_collection
from trigpoint.search.query import parse_query


class ReadingOptions(TypedDict, total=False):
    target: str | None
    argument_table: File | ArgumentTables | None
    pretokenized: bool
    encoder: str | None
    workers: int | None
    seed: int


def concordance(
    query: str,
    files: Sequence[str | Input],
    output: File | None = None,
    *,
    chart: File | None = None,
    **reading: Unpack[ReadingOptions],
) -> Concordance:
    """Find words or arguments, and count the frames and orders of their verbs.

    Args:
        query: Conditions that must all hold, such as `function=obj before=nsubj agree=all`.
        files: A `.lean` file, or a target and its sources as `LANG=FILE`; and any Pharaoh links from the sources.
        output: Where to write the hits as CSV.
        chart: Where to draw the counts, as PNG, SVG or PDF.
        reading: `target`, `argument_table`, `pretokenized`, `encoder`, `workers` and `seed`; see `opened`.
    """
    parse_query(query)  # a slip of the pen should not wait for the files
    require_outputs([output, chart], files)
    found = find(opened(files, **reading), query)
    if chart:
        found.plot(chart)
    if output:
        found.write_csv(output)
    return found


def opened(
    files: Sequence[str | Input],
    *,
    target: str | None = None,
    argument_table: File | ArgumentTables | None = None,
    pretokenized: bool = False,
    encoder: str | None = None,
    workers: int | None = None,
    seed: int = 0,
) -> Collection:
    """Open files for searching, drawing or editing.

    Args:
        files: As for `concordance`.
        target: The target's language, if the files do not tell.
        argument_table: A TOML file that says, for some languages, which relations are arguments.
        pretokenized: Split plain text at ASCII spaces only.
        encoder: Aligns the sources that come without links; by default, statistics alone do.
        workers: Threads of the aligner; by default, one for each core.
        seed: Chooses the aligner's samples.
    """
    require_seed(seed)
    inputs = [Input.of(one) for one in files]
    tables = argument_tables(argument_table, [one.language for one in inputs])
    return open_collection(inputs, Settings(target, tables, pretokenized, encoder_name(encoder), workers, seed))


def require_outputs(outputs: Sequence[File | None], files: Sequence[str | Input]) -> None:
    for output in filter(None, outputs):
        require_writable(Path(output), [Input.of(one).path for one in files])
