"""The hits of a query in their context, and the frames and orders of their verbs."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Ints, gather, offsets_of, owners
from trigpoint.formats.files import write_chunks
from trigpoint.search.collection import Collection
from trigpoint.search.layers import UNSURE
lazy from trigpoint.search.chart import plot_counts

VERB = "V"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_CONTEXT, _SHOWN_COUNTS = 40, 10


class Hit(NamedTuple):
    id: str
    row: int  # from 0, like `position`
    position: int
    left: str
    word: str
    right: str
    verb: str | None = None
    function: str | None = None
    score: float | None = None


class Concordance:
    """The hits, in the order of the text. Iterate over it, print it, or read its `frames` and `orders`."""

    def __init__(self, collection: Collection, language: str, query: str, places: Ints, chosen: Ints | None) -> None:
        self.query, self.language, self._ids = query, language, collection.ids
        self._words, self._arguments = collection.words(language), collection.arguments(language)
        self._strings, self._places, self._chosen = collection.index(language).strings, places, chosen
        self._rows = np.searchsorted(self._words.offsets, places, "right") - 1

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, number: int) -> Hit:
        row, forms = int(self._rows[number]), self._strings["word"]
        words = [forms[code] for code in self._words.of(row, "word")]
        position = int(self._places[number] - self._words.offsets[row])
        left, right = " ".join(words[:position]), " ".join(words[position + 1 :])
        hit = Hit(self._ids[row], row, position, left, words[position], right)
        if self._chosen is None:
            return hit
        verb, function, score = (self._arguments[c][self._chosen[number]] for c in ("predicate", "function", "score"))
        function = self._strings["function"][function]
        return hit._replace(
            verb=words[verb], function=function, score=None if function == UNSURE else round(float(score), 3)
        )

    def __iter__(self) -> Iterator[Hit]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return self.text()

    @property
    def rows(self) -> Ints:
        """Those that have a hit."""
        return np.asarray(self._rows[np.diff(self._rows, prepend=-1) > 0])

    @cached_property
    def orders(self) -> dict[str, int]:
        """How many of the hits' verbs have each order, such as `obj V nsubj`; commonest first.

        Where the hits are words, those that are themselves verbs with arguments are counted.
        """
        arguments, names = self._arguments, [*self._strings["function"], VERB]
        sure = np.flatnonzero(np.array([name != UNSURE for name in names])[arguments["function"]])
        verbs = self._words.offsets[arguments.owner] + arguments["predicate"]
        is_wanted = np.zeros(self._words.offsets[-1], bool)
        is_wanted[self._places if self._chosen is None else verbs[self._chosen]] = True
        members = sure[is_wanted[verbs[sure]]]
        if not len(members):
            return {}
        starts = np.flatnonzero(np.diff(verbs[members], prepend=-1))
        before = np.add.reduceat(arguments["head"][members] < arguments["predicate"][members], starts, dtype=np.int64)
        codes = np.insert(arguments["function"][members], starts + before, len(names) - 1)
        offsets = offsets_of(np.diff(starts, append=len(members)) + 1)
        # Equal sequences are found by a 64-bit hash, so that only one of each is spelled out.
        ranks = np.arange(len(codes)) - offsets[owners(offsets)]
        weights = np.random.default_rng(0).integers(1 << 62, size=int(ranks.max()) + 1) * 2 + 1
        hashes = np.add.reduceat(weights[ranks] * (codes + 1), offsets[:-1])
        _, examples, counts = np.unique(hashes, return_index=True, return_counts=True)
        edges, places = gather(offsets, examples)
        spelled = (" ".join(names[code] for code in own) for own in np.split(codes[places], edges[1:-1]))
        return _commonest_first(dict(zip(spelled, counts.tolist(), strict=True)))

    @cached_property
    def frames(self) -> dict[str, int]:
        """As `orders`, for the sets of functions, such as `nsubj obj`."""
        counts = Counter[str]()
        for order, count in self.orders.items():
            counts[" ".join(sorted(name for name in order.split() if name != VERB))] += count
        return _commonest_first(counts)

    def text(self, limit: int = 20) -> str:
        """The first hits, key word in context, and the commonest frames and orders."""
        hits = list(islice(self, max(limit, 0)))
        lines = [f"{len(self):,} hits in {len(self.rows):,} rows"]
        id_width, word_width = (max((len(getattr(hit, part)) for hit in hits), default=0) for part in ("id", "word"))
        for hit in hits:
            role = f"{hit.function} of {hit.verb}" + f" ({hit.score})" * (hit.score not in (None, 1))
            context = (
                f"{hit.left[-_CONTEXT:]:>{_CONTEXT}}  {hit.word:<{word_width}}  {hit.right:<{_CONTEXT}.{_CONTEXT}}"
            )
            lines.append(f"{hit.id:>{id_width}}  {context}  {role if hit.function else ''}".rstrip())
        for title, counts in (("Frames", self.frames), ("Orders", self.orders)):
            shown = list(counts.items())[:_SHOWN_COUNTS]
            lines += ["", title] if shown else []
            lines += [f"{count:>9,}  {'#' * -(-20 * count // shown[0][1]):<20}  {name}" for name, count in shown]
        return "\n".join(lines)

    def csv_lines(self) -> Iterator[str]:
        """With a byte order mark, without which spreadsheets misread UTF-8. Positions count from 1 here."""
        yield "\ufeffid,position,left,word,right,verb,function,score\r\n"
        for hit in self:
            line = io.StringIO()
            cells = (hit.id, hit.position + 1, *hit[3:])
            # A spreadsheet would run a cell such as =1+1.
            inert = (f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells)
            csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(inert)
            yield line.getvalue()

    def write_csv(self, path: str | PathLike[str]) -> None:
        write_chunks(Path(path), self.csv_lines())

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw the commonest frames and orders into a PNG, SVG or PDF file."""
        plot_counts(Path(path), {"Frames": self.frames, "Orders": self.orders})


def _commonest_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
