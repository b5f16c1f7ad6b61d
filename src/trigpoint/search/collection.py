"""The files that were opened together, row by row, with their word links."""

import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from trigpoint.corpus.arrays import Bools
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.shards import worker_count
from trigpoint.formats.cache import cached, digest, packed
from trigpoint.formats.files import companion
from trigpoint.formats.inputs import Input
from trigpoint.formats.link_files import MANY_LINKS
from trigpoint.formats.pharaoh import format_pharaoh
from trigpoint.formats.stored import Arrays, prefixed, unprefixed
from trigpoint.search.index import Index, Table
from trigpoint.search.layers import WordLinks
from trigpoint.search.scene import Line, Link, Scene
from trigpoint.search.sheet import Sheet
lazy from trigpoint.alignment.aligner import Aligner, Alignment
lazy from trigpoint.models.states import ALIGNMENT_DEPTH, States, load_encoder

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 10_000
_FAINTEST = 0.05  # fainter links are neither drawn nor made


@dataclass(frozen=True)
class Settings:
    target: str | None
    argument_tables: Mapping[str, Mapping[str, str]]
    pretokenized: bool
    encoder: str | None
    workers: int | None
    seed: int
    links: Sequence[Input] = ()


class Collection(ABC):
    """The first language is the target, whose file gives the rows."""

    languages: list[str]
    ids: list[str]

    def __init__(self, path: Path, settings: Settings) -> None:
        self.path, self.settings = path, settings
        self._given = {one.language: one.path for one in settings.links}
        for one in settings.links:
            if one.language not in self.languages[1:] or self._given[one.language] != one.path:
                raise TrigpointError(
                    f"needs a source called '{one.language}', all to itself; links lead to {self.languages[0]}",
                    one.path,
                )
            if one.kind != "pharaoh":
                raise TrigpointError("only Pharaoh links can be opened; convert the file to .links first", one.path)

    def __len__(self) -> int:
        return len(self.ids)

    @abstractmethod
    def index(self, language: str) -> Index:
        """The one whose `strings` explain this language's codes."""

    @abstractmethod
    def words(self, language: str) -> Table: ...

    @abstractmethod
    def arguments(self, language: str) -> Table:
        """Ordered by predicate and then by head, with positions counted through the row."""

    @abstractmethod
    def checked(self) -> Bools: ...

    @abstractmethod
    def is_checked(self, row: int) -> bool:
        """As `checked`, without bringing the index up to date."""

    @abstractmethod
    def line(self, language: str, row: int) -> Line: ...

    @property
    def from_top(self) -> list[str]:
        """The languages in the order in which they are drawn."""
        return self.languages

    @abstractmethod
    def units(self, row: int) -> list[tuple[Sheet, int]]:
        """Where the row's sentences are."""

    @property
    @abstractmethod
    def sheets(self) -> list[Sheet]: ...

    def row_of(self, name: str) -> int:
        """The row with this id or, failing that, this number."""
        for wanted in row_ids(name):
            if wanted in self.ids:
                return self.ids.index(wanted)
        if name.isascii() and name.isdecimal() and len(name) < 12 and 1 <= int(name) <= len(self):
            return int(name) - 1
        raise TrigpointError(f"has no row with the id or number '{name}'", self.path)

    def link_path(self, language: str) -> Path:
        return self._given.get(language, companion(self.path, f"{language}.links"))

    @cached_property
    def links(self) -> dict[str, WordLinks]:
        """From each source to the target. Those that have no file are aligned, and get one when they are corrected."""
        paths = {language: self.link_path(language) for language in self.languages[1:]}
        missing = [name for name, path in paths.items() if name not in self._given and not path.exists()]
        found = {name: self._fitting(name, WordLinks(paths[name])) for name in paths if name not in missing}
        for name, links in self._align(missing).items() if missing else ():
            shards = np.array_split(np.arange(len(self)), len(self) // _ROWS_AT_ONCE + 1)
            found[name] = WordLinks(paths[name], (format_pharaoh(links.select(rows), scores=True) for rows in shards))
        return {name: found[name] for name in paths}

    def scene(self, row: int) -> Scene:
        """Links between two sources are those that meet in a word of the target."""
        lines = {language: self.line(language, row) for language in self.from_top}
        has_words = {language: bool(line.tree.words) for language, line in lines.items()}
        direct = {
            name: [
                link for link in own[row] if link[2] >= _FAINTEST and has_words[name] and has_words[self.languages[0]]
            ]
            for name, own in self.links.items()
        }
        links = {(name, self.languages[0]): own for name, own in direct.items()}
        for place, first in enumerate(self.languages[1:], 1):
            links |= {(first, second): _through(direct[first], direct[second]) for second in self.languages[1:place]}
        return Scene(list(lines.values()), links)

    def _fitting(self, language: str, links: WordLinks) -> WordLinks:
        path = links.sheet.path
        if len(links.sheet) != len(self):
            raise TrigpointError(f"has links for {len(links.sheet)} rows, but {self.path} has {len(self)}", path)
        table = links.index["links"]
        lengths = [self.words(name).lengths for name in (language, self.languages[0])]
        rows = np.flatnonzero(table.lengths)
        outside = np.zeros(len(rows), bool)
        for own, side in zip(lengths, ("source", "target"), strict=True):
            outside |= np.maximum.reduceat(table[side], table.offsets[rows]) >= own[rows]
        faulty = rows[outside & (lengths[0][rows] > 0) & (lengths[1][rows] > 0)]
        if len(table["source"]) > MANY_LINKS and table["source"].all() and table["target"].all():
            raise TrigpointError("no index is 0, so the file looks 1-based; convert it with --links-base 1", path)
        if len(faulty):
            sizes = f"{lengths[0][faulty[0]]} words of {language} and {lengths[1][faulty[0]]} of {self.languages[0]}"
            raise TrigpointError(f"a link is outside the row, which has {sizes}", path, int(faulty[0]) + 1)
        return links

    def _align(self, sources: list[str]) -> dict[str, Links]:
        settings, names = self.settings, [self.languages[0], *sources]
        texts = [Tokens(self.index(n).strings["word"], self.words(n)["word"], self.words(n).offsets) for n in names]
        way = f"with {settings.encoder}" if settings.encoder else "by statistics"
        log.info("No links were given for %s, so Trigpoint aligns the words %s", ", ".join(sources), way)

        def build() -> tuple[Arrays, int]:
            workers, arrays = worker_count(settings.workers), Arrays()
            encoder = load_encoder(settings.encoder, (ALIGNMENT_DEPTH,), workers)
            states = [States(encoder, text) for text in texts] if encoder else []
            alignment = Alignment(Aligner(names, settings.seed), texts, states, workers)
            for (_, source), links in alignment.soft_links([(0, n) for n in range(1, len(names))]).items():
                arrays |= prefixed(names[source], vars(links.keep(links.probability >= _FAINTEST).transposed()))
            return arrays, len(self)

        state = digest(*(part.tobytes() for text in texts for part in (packed(text.types), text.ids, text.offsets)))
        arrays = cached(("links", self.path.resolve(), names, settings.encoder, settings.seed), state, build)
        return {name: Links(**unprefixed(name, arrays)) for name in sources}


def row_ids(sent_id: str) -> tuple[str, str]:
    """The ids that a sentence's row can have.

    >>> row_ids("12.2")
    ('12.2', '12')
    """
    return sent_id, re.sub(r"[.~][0-9]+$", "", sent_id)


def _through(first: list[Link], second: list[Link]) -> list[Link]:
    partners: dict[int, list[tuple[int, float]]] = {}
    for word, target, probability in second:
        partners.setdefault(target, []).append((word, probability))
    joined = sorted((p * q, one, other) for one, target, p in first for other, q in partners.get(target, ()))
    best = {(one, other): probability for probability, one, other in joined if probability >= _FAINTEST}
    return [(*pair, probability) for pair, probability in best.items()]
