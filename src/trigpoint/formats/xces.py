"""OPUS's XCES: a file of sentence links, and the documents that it names. Each link is a row."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.records import Record, column_number, places_named
from trigpoint.formats.xml import Element, attribute, beside, name_of, read_elements, read_xml

_ENDS = ("fromDoc", "toDoc")


def read_xces(path: Path, language: str, column: str) -> Iterator[Record]:
    for group in read_elements(path, "cesAlign", "linkGrp"):
        names = [group.get(end) or group.getparent().get(end) or attribute(group, end, path) for end in _ENDS]
        side = column_number(column, 2, path) if column else _side(names, language, path, group)
        sentences = _sentences(beside(path, names[side]))
        for link in group.iter("{*}link"):
            if len(ends := attribute(link, "xtargets", path).split(";")) != 2:
                raise TrigpointError("xtargets must be two lists of ids around a semicolon", path, link.sourceline)
            if unknown := [one for one in ends[side].split() if one not in sentences]:
                raise TrigpointError(f"{names[side]} has no sentence {unknown[0]}", path, link.sourceline)
            yield "", link.sourceline, " ".join(sentences[one] for one in ends[side].split())


def _side(names: list[str], language: str, path: Path, group: Element) -> int:
    """OPUS keeps each language's documents in a folder named after it."""
    sides = [side for side, name in enumerate(names) if places_named(language, list(PurePosixPath(name).parts[:-1]))]
    if len(sides) != 1:
        cause = f"links {names[0]} with {names[1]}; say which is {language}, as in {language}={path.name}#1"
        raise TrigpointError(cause, path, group.sourceline)
    return sides[0]


def _sentences(path: Path) -> dict[str, str]:
    def text(sentence: Element) -> str:
        words = [word.text or "" for word in sentence.iter("{*}w")]
        return " ".join((" ".join(words) or "".join(sentence.itertext())).split())

    return {one.get("id"): text(one) for one in read_xml(path).iter() if name_of(one) == "s"}
