"""The files of any MMAX2 project: words, and levels of markables that span them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from sys import intern
from typing import NamedTuple

from trigpoint.corpus.brackets import Phrase, Stretch
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.xml import Element, attribute, beside, read_elements, read_root, read_xml

COMMON_PATHS = "common_paths.xml"


class Markable(NamedTuple):
    level: str
    pieces: Phrase  # as they are written, so perhaps overlapping or out of order
    attributes: dict[str, str]
    path: Path
    line: int

    @property
    def extent(self) -> Stretch:
        return min(start for start, _ in self.pieces), max(end for _, end in self.pieces)


class Word(NamedTuple):
    text: str
    attributes: dict[str, str]
    line: int


@dataclass(frozen=True)
class Project:
    words_path: Path
    size: int  # in words
    spellings: list[str]  # of languages and labels, which MMAX2 saves in lower case
    markables: list[Markable]

    def words(self) -> Iterator[Word]:
        """Read anew, since they are most of a project."""
        elements = read_elements(self.words_path, "words", "word")
        return (Word(word.text or "", dict(word.items()), word.sourceline) for word in elements)


def level_files(paths: Element, path: Path) -> dict[str, str]:
    """Each level's file, where `$` stands for the project's name."""
    folder = _folder(paths, "markable_path")
    return {attribute(level, "name", path): folder + (level.text or "").strip() for level in paths.iter("{*}level")}


def read_project(path: Path, losses: Counter[str]) -> Project:
    words_name = (read_xml(path, "mmax_project").findtext("{*}words") or "").strip()
    if not words_name:
        raise TrigpointError("names no file in <words>", path)
    if not (paths_file := beside(path, COMMON_PATHS)).is_file():
        raise TrigpointError(f"has no {COMMON_PATHS} beside it; copy the project's whole folder", path)
    paths = read_xml(paths_file, "common_paths")
    words_path = beside(path, _folder(paths, "basedata_path") + words_name)
    places = dict[str, int]()
    for place, word in enumerate(read_elements(words_path, "words", "word")):
        if places.setdefault(name := attribute(word, "id", words_path).strip(), place) != place:
            raise TrigpointError(f"the id {name} is used again", words_path, word.sourceline)
        if len(word):
            cause = f"{name} holds an element or an entity, which is never expanded; replace it with its text"
            raise TrigpointError(cause, words_path, word.sourceline)
    markables = []
    for level, name in level_files(paths, paths_file).items():
        file = beside(path, name.replace("$", Path(path.name.removesuffix(".gz")).stem))
        if file.is_file():
            markables += [_markable(one, level, places, file) for one in read_elements(file, "markables", "markable")]
        else:  # MMAX2 takes it for an empty level
            losses[f"level whose file is missing ({file})"] += 1
    return Project(words_path, len(places), read_root(words_path).get("spellings", "").split("\t"), markables)


def _folder(paths: Element, tag: str) -> str:
    folder = str(paths.findtext(f"{{*}}{tag}") or "").strip().replace("\\", "/")
    return folder and f"{folder.rstrip('/')}/"


def _markable(element: Element, level: str, places: dict[str, int], path: Path) -> Markable:
    pieces = []
    for piece in attribute(element, "span", path).split(","):
        ends = [name.strip() for name in piece.split("..", 1)]
        if unknown := [name for name in ends if name not in places]:
            raise TrigpointError(f"the span names {unknown[0][:40]!r}, which is no word's id", path, element.sourceline)
        if places[ends[0]] > places[ends[-1]]:
            raise TrigpointError(f"the span {piece} runs backwards", path, element.sourceline)
        pieces.append((places[ends[0]], places[ends[-1]] + 1))
    attributes = {
        intern(key.lower()): intern(value) for key, value in element.items() if key not in ("id", "span", "mmax_level")
    }
    return Markable(level, tuple(pieces), attributes, path, element.sourceline)
