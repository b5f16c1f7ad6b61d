"""Options that several commands share."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, cast

from cyclopts import Parameter

from trigpoint.corpus.choices import Format, require_choice
lazy from trigpoint.formats.inputs import Input

Output = Annotated[Path, Parameter(name=["--output", "-o"], help="Where to write the result.")]
Encoder = Annotated[str, Parameter(help="A Hugging Face name or a local folder, or `none` to use nothing pretrained.")]
EncoderCopy = Annotated[str | None, Parameter(help="A local copy of the model's encoder, if it has moved.")]
Workers = Annotated[int | None, Parameter(help="By default, one for each core. Results do not depend on it.")]
Scheduler = Annotated[str | None, Parameter(help="The address of a Dask scheduler, for the shards of a large corpus.")]
Seed = Annotated[int, Parameter(help="Chooses samples and initial weights.")]
Pretokenized = Annotated[bool, Parameter(help="Split plain text at ASCII spaces only.")]
Presplit = Annotated[bool, Parameter(help="Never split a line of plain text into sentences.")]
Formats = Annotated[Sequence[str], Parameter(name="--format", help="FORMAT for all inputs, or LANG=FORMAT for one.")]
OutputFormat = Annotated[Format | None, Parameter(help="The output's format, if its name does not tell.")]
LinksBase = Annotated[Literal[0, 1], Parameter(help="Whether the Pharaoh links that you give count from 0 or 1.")]
ArgumentTable = Annotated[Path | None, Parameter(help="A TOML file that says which relations are arguments.")]
SaveModel = Annotated[Path | None, Parameter(help="Save what is learned in this folder.")]


def inputs(specs: Sequence[str], formats: Sequence[str]) -> list[Input]:
    chosen = dict(item.rpartition("=")[::2] for item in formats)
    for name in chosen.values():
        require_choice(name, Format)
    files = map(Input.of, specs)
    return [replace(one, format=cast(Format | None, chosen.get(one.language, chosen.get("")))) for one in files]
