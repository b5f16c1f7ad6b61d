"""The commands that look at annotated files. Each is one call of the Python API."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import trigpoint
from trigpoint.cli import options as o
from trigpoint.corpus.choices import NO_ENCODER


@Parameter(name="*")
@dataclass(frozen=True)
class _Reading:
    target: Annotated[str | None, Parameter(help="The target's language, if the files do not tell.")] = None
    argument_table: o.ArgumentTable = None
    pretokenized: o.Pretokenized = False
    formats: o.Formats = ()
    encoder: o.Encoder = NO_ENCODER
    workers: o.Workers = None
    seed: o.Seed = 0

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "formats"}


_DEFAULTS = _Reading()


def open_(
    *files: str,
    port: int = 0,
    no_browser: bool = False,
    model: Path | None = None,
    queue: Path | None = None,
    reading: _Reading = _DEFAULTS,
) -> None:
    """See, search, correct and annotate files in a browser.

    Args:
        files: A .lean file, or two to compare; or a target and its sources as LANG=FILE. Also any .links files.
        port: By default, a free one.
        no_browser: Only print the address.
        model: A folder from `treebank bootstrap`, to propose brackets.
        queue: A file from `classifier annotate --queue`, whose sentences are to be corrected first.
    """
    inputs = o.inputs(files, reading.formats)
    trigpoint.open_workbench(inputs, port=port, browser=not no_browser, model=model, queue=queue, **reading.options())


def search(
    query: str,
    /,
    *files: str,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    chart: Path | None = None,
    limit: int = 20,
    reading: _Reading = _DEFAULTS,
) -> None:
    """Find words or arguments, and count argument frames and orders.

    Args:
        query: Conditions that must all hold, such as "function=obj before=nsubj agree=all".
        files: As for `open`.
        output: Write all the hits to this file, as CSV.
        chart: Draw the counts into this PNG, SVG or PDF file.
        limit: How many hits to print.
    """
    found = trigpoint.concordance(query, o.inputs(files, reading.formats), output, chart=chart, **reading.options())
    print(found.text(limit))


def draw(
    *files: str, output: o.Output, row: str = "1", language: Sequence[str] = (), reading: _Reading = _DEFAULTS
) -> None:
    """Draw one tuple as SVG.

    Args:
        files: As for `open`.
        row: The row's id or, failing that, its number.
        language: A line to draw. Repeat it for each, from the top; by default, all.
    """
    trigpoint.draw(o.inputs(files, reading.formats), output, row=row, languages=language, **reading.options())
