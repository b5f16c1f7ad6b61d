"""A target text and its sources, opened together."""

from collections.abc import Mapping, Sequence

import numpy as np

from trigpoint.corpus.arrays import Bools, offsets_of
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.joining import joined_rows
from trigpoint.corpus.provenance import is_corrected
from trigpoint.corpus.rows import merged
from trigpoint.corpus.sentence import Row
from trigpoint.formats.cache import cached, digest, packed, unpacked
from trigpoint.formats.files import companion
from trigpoint.formats.inputs import Input
from trigpoint.formats.stored import Arrays, prefixed
from trigpoint.search.collection import Collection, Settings
from trigpoint.search.index import Index, Table
from trigpoint.search.layers import Sentences
from trigpoint.search.scene import Line
from trigpoint.search.sheet import Sheet


class Texts(Collection):
    def __init__(self, files: Sequence[Input], settings: Settings) -> None:
        layers = {
            one.language: Sentences(one, settings.argument_tables.get(one.language), pretokenized=settings.pretokenized)
            for one in files
        }
        target = _target(layers, settings)
        self.layers = {target: layers[target]} | layers
        files = [layer.file for layer in self.layers.values()]
        self.languages = list(self.layers)
        state = digest(
            *(
                part.tobytes()
                for own in (layer.index for layer in self.layers.values())
                for part in (packed(own.strings["id"]), own["facts"]["id"], own["words"].lengths > 0)
            )
        )
        joined = cached(("rows", [(one.language, one.path.resolve()) for one in files]), state, self._join)
        self.ids = unpacked(joined["ids"])
        self._rows = {name: Table(joined[f"{name}.offsets"], {"unit": joined[f"{name}.units"]}) for name in self.layers}
        self._by_row: dict[tuple[str, str], tuple[Table, Table]] = {}
        super().__init__(files[0].path, settings)

    @property
    def sheets(self) -> list[Sheet]:
        return [layer.sheet for layer in self.layers.values()]

    def index(self, language: str) -> Index:
        return self.layers[language].index

    def words(self, language: str) -> Table:
        return self._table(language, "words")

    def arguments(self, language: str) -> Table:
        return self._table(language, "marked" if self.layers[language].scheme.reads_marks else "derived")

    def checked(self) -> Bools:
        facts = self._table(self.languages[0], "facts")
        return np.asarray((np.diff(offsets_of(~facts["checked"])[facts.offsets]) == 0) & (facts.lengths > 0))

    def units_of(self, language: str, row: int) -> list[int]:
        return self._rows[language].of(row, "unit")

    def units(self, row: int) -> list[tuple[Sheet, int]]:
        return [(layer.sheet, unit) for name, layer in self.layers.items() for unit in self.units_of(name, row)]

    def sentences(self, language: str, row: int) -> Row:
        return tuple(self.layers[language][unit] for unit in self.units_of(language, row))

    def is_checked(self, row: int) -> bool:
        sentences = self.sentences(self.languages[0], row)
        return bool(sentences) and all(map(is_corrected, sentences))

    def line(self, language: str, row: int) -> Line:
        return Line.of(language, merged(self.sentences(language, row)), self.layers[language].scheme)

    @property
    def from_top(self) -> list[str]:
        """The target stands between two of its sources, so that the links of both are seen."""
        return [*self.languages[1::-1], *self.languages[2:]]

    def _table(self, language: str, name: str) -> Table:
        """A table of the file's sentences as one of the rows."""
        by_unit, rows = self.index(language)[name], self._rows[language]
        if (known := self._by_row.get((language, name))) and known[0] is by_unit:
            return known[1]
        chosen = by_unit.select(rows["unit"])
        columns = chosen.columns
        if "head" in columns and rows.lengths.max() > 1:
            starts = offsets_of(self.index(language)["words"].lengths[rows["unit"]])
            shift = (starts[:-1] - starts[rows.offsets[rows.owner]])[chosen.owner]
            columns = columns | {place: columns[place] + shift for place in ("predicate", "head")}
        self._by_row[language, name] = by_unit, Table(chosen.offsets[rows.offsets], columns)
        return self._by_row[language, name][1]

    def _join(self) -> tuple[Arrays, int]:
        joined = joined_rows([layer.listing() for layer in self.layers.values()])
        arrays: Arrays = {"ids": packed(joined[0].ids.tolist())}
        for rows, (language, layer) in zip(joined, self.layers.items(), strict=True):
            offsets = offsets_of(rows.sizes)
            units = np.repeat(rows.starts - offsets[:-1], rows.sizes) + np.arange(offsets[-1])
            has_words = layer.index["words"].lengths[units] > 0
            arrays |= prefixed(language, {"offsets": offsets_of(has_words)[offsets], "units": units[has_words]})
        return arrays, len(joined[0].ids)


def _target(layers: Mapping[str, Sentences], settings: Settings) -> str:
    """The text that links lead to; or else one that has `Arg` marks, or no trees; or else the last."""
    if settings.target and settings.target not in layers:
        raise TrigpointError(f"the target must be one of {', '.join(layers)}, not '{settings.target}'")

    def signs(language: str) -> tuple[bool, ...]:
        layer = layers[language]
        return (
            all(one.language != language for one in settings.links),
            any(companion(layer.file.path, f"{source}.links").exists() for source in layers),
            layer.file.kind == "conllu" and len(layer.index["marked"]["head"]) > 0,
            len(layer.index["marked"]["head"]) + len(layer.index["derived"]["head"]) == 0,
        )

    return settings.target or max(reversed(list(layers)), key=signs)
