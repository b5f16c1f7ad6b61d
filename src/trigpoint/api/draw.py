"""Drawing one tuple."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack

from trigpoint.api.search import ReadingOptions, opened, require_outputs
from trigpoint.api.settings import File
from trigpoint.corpus.brackets import TreeTuple
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.schemes import scheme_of
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.files import write_chunks
from trigpoint.formats.inputs import Input
from trigpoint.search.drawing import svg_of
from trigpoint.search.scene import Line, Scene


@dataclass(frozen=True)
class Drawing:
    """It shows itself in a Jupyter notebook."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    what: Sequence[str | Input] | TreeTuple | Mapping[str, Sentence],
    output: File | None = None,
    *,
    row: str | int = 1,
    languages: Sequence[str] = (),
    **reading: Unpack[ReadingOptions],
) -> Drawing:
    """Draw a tuple with its links, arguments and brackets.

    Args:
        what: Files as for `concordance`; or, to draw without word links, a lean tuple or a sentence for each language.
        output: Where to write the SVG.
        row: The id of the files' row or, failing that, its number.
        languages: The lines to draw, from the top; by default, all.
        reading: As for `concordance`.
    """
    if output and Path(output).suffix.lower() != ".svg":
        raise TrigpointError("a drawing's name must end in .svg", Path(output))
    if isinstance(what, TreeTuple):
        scene = Scene([Line(language, tree) for language, tree in what.trees.items()])
    elif isinstance(what, Mapping):
        scene = Scene([Line.of(name, own, scheme_of(Text(name, Path(name), [own]))) for name, own in what.items()])
    else:
        require_outputs([output], what)
        collection = opened(what, **reading)
        scene = collection.scene(collection.row_of(str(row)))
    drawing = Drawing(svg_of(scene.only(languages or scene.languages)))
    if output:
        write_chunks(Path(output), [drawing.svg, "\n"])
    return drawing
