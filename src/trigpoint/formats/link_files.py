"""Links in any of their formats, checked against the texts that they join."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.choices import Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.formats.files import write_chunks
from trigpoint.formats.giza import format_giza, read_giza
from trigpoint.formats.inputs import LINK_FORMATS, format_of
from trigpoint.formats.naacl import format_naacl, line_of_row, read_naacl
from trigpoint.formats.pharaoh import format_pharaoh, read_pharaoh

type WordsOf = Callable[[Ints], Sequence[Tokens]]  # some rows of the linked texts

MANY_LINKS = 50  # among so many, some link of a 0-based file has a first word


def link_format(path: Path, chosen: Format | None = None) -> Format:
    kind = chosen or format_of(path, "pharaoh")
    if kind not in LINK_FORMATS:
        raise TrigpointError(f"is named as {kind}, but links are needed here", path)
    return kind


def read_links(path: Path, kind: Format | None = None, *, base: int = 0, rows: int = 0) -> Links:
    """`base` applies to Pharaoh files, which do not say whether they count from 0 or 1."""
    kind = link_format(path, kind)
    if kind == "giza":
        return read_giza(path)[0]
    return read_naacl(path, rows=rows) if kind == "naacl" else read_pharaoh(path, base=base)


def looks_one_based(links: Links) -> bool:
    return len(links.first) > 0 and bool(links.first.all() and links.second.all())


def read_links_between(path: Path, first: Tokens, second: Tokens, *, base: int = 0, partial: bool = False) -> Links:
    """The links of two texts. With `partial`, the file may stop before the texts do."""
    kind = link_format(path)
    links = _oriented_giza(path, first, second) if kind == "giza" else read_links(path, base=base, rows=len(first))
    if len(links) > len(first) or (len(links) < len(first) and not partial):
        raise TrigpointError(f"has links for {len(links)} rows, but the texts have {len(first)}", path)
    lengths, other_lengths = (
        np.repeat(t.lengths[: len(links)].astype(np.int32), links.lengths) for t in (first, second)
    )
    present = (lengths > 0) & (other_lengths > 0)  # a text may lack a row, as when its parse failed
    outside = np.flatnonzero(present & ((links.first >= lengths) | (links.second >= other_lengths)))
    if len(outside):
        link = outside[0]
        row, pair = int(links.row[link]), (int(links.first[link]), int(links.second[link]))
        shift = 1 if kind == "naacl" else base
        sizes = f"{lengths[link]} and {other_lengths[link]}"
        cause = f"link {pair[0] + shift}-{pair[1] + shift} is outside a pair of {sizes} words"
        if kind == "pharaoh" and not base and looks_one_based(links):
            cause += "; no index is 0, so the file looks 1-based (use --links-base 1)"
        elif np.all(~present | ((links.second < lengths) & (links.first < other_lengths))):
            cause += "; the links would fit with their two sides swapped"
        raise TrigpointError(cause, path, line_of_row(path, row, pair) if kind == "naacl" else row + 1)
    if kind == "pharaoh" and not base and looks_one_based(links) and len(links.first) > MANY_LINKS:
        raise TrigpointError("no index is 0, so the file looks 1-based (use --links-base 1)", path)
    return links if present.all() else links.keep(present)


def write_links(
    path: Path, shards: Iterable[Links], kind: Format, words_of: WordsOf | None, *, scores: bool, marks: bool
) -> None:
    def chunks() -> Iterator[str]:
        start = 0
        for links in shards:
            if kind == "pharaoh":
                yield format_pharaoh(links, scores=scores, marks=marks)
            elif kind == "naacl":
                yield from format_naacl(links, start, marks=marks)
            elif words_of is None:
                raise TrigpointError("GIZA++ files hold the words too, so only `align` can write them", path)
            else:
                first, second, *_ = words_of(start + np.arange(len(links)))
                yield from format_giza(links, first, second, start)
            start += len(links)

    write_chunks(path, chunks())


def _oriented_giza(path: Path, first: Tokens, second: Tokens) -> Links:
    """A GIZA++ file's name does not tell its direction, but its words do."""
    links, source, target = read_giza(path)
    count = min(len(links), len(first))

    def shared(own: Tokens, text: Tokens) -> int:
        return len({word.lower() for word in own.types} & {word.lower() for word in text.types})

    if shared(source, second) + shared(target, first) > shared(source, first) + shared(target, second):
        links, source, target = links.transposed(), target, source
    for own, text in ((source, first), (target, second)):
        differing = np.flatnonzero((own.lengths[:count] != text.lengths[:count]) & (text.lengths[:count] > 0))
        if len(differing) and len(links) <= len(first):
            row = int(differing[0])
            raise TrigpointError(
                f"has {own.lengths[row]} words where the text has {text.lengths[row]}", path, 3 * row + 1
            )
    return links
