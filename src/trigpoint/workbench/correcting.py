"""Correcting the arguments and word links of a target and its sources."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from trigpoint.corpus.arguments import UNKNOWN_FUNCTION
from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import SURE, Links
from trigpoint.corpus.provenance import checked
from trigpoint.corpus.rows import stretches
from trigpoint.corpus.schemes import UD_FUNCTIONS
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.conllu import format_sentence, read_conllu
from trigpoint.formats.pharaoh import format_pharaoh
from trigpoint.projection.raw import LINKED
from trigpoint.search.agreement import votes_in
from trigpoint.search.collection import row_ids
from trigpoint.search.layers import UNSURE
from trigpoint.search.scene import Scene
from trigpoint.search.texts import Texts
from trigpoint.workbench.corrections import confirmed, corrected
from trigpoint.workbench.fields import Fields
from trigpoint.workbench.job import Job, Json
from trigpoint.workbench.saving import Rewrite


class Correcting(Job):
    def __init__(self, collection: Texts, queue: Path | None) -> None:
        self._collection, self._target = collection, collection.languages[0]
        self._queue = self._rows_in(queue) if queue else None
        own = collection.index(self._target).strings["function"]
        usual = UD_FUNCTIONS if collection.layers[self._target].scheme.is_ud or not own else ()
        self._functions = [name for name in dict.fromkeys([*usual, *sorted(own), UNKNOWN_FUNCTION]) if name != UNSURE]

    def description(self) -> Json:
        return {"job": "correct", "target": self._target, "functions": self._functions}

    def orders(self) -> dict[str, Callable[[], Ints]]:
        return {"queue": self._queued}

    def shown(self, row: int, languages: list[str], fields: Fields) -> tuple[Scene, Json]:
        scene = self._collection.scene(row)
        votes = votes_in(scene, self._target).items()
        return scene, {
            "votes": {word: [own._asdict() | {"counts": own.counts} for own in cast] for word, cast in votes}
        }

    def rewrites(self, row: int, fields: Fields) -> list[Rewrite]:
        action = fields.text("action", ("check", "argument", "link"))
        if action == "check":
            return self._changed(self._target, row, lambda sentence, _: confirmed(sentence))
        return self._argument(row, fields) if action == "argument" else self._link(row, fields)

    def _argument(self, row: int, fields: Fields) -> list[Rewrite]:
        language = fields.text("language", self._collection.languages)
        verb, word = (self._word(fields, name, language, row) for name in ("verb", "word"))
        function = fields.text("function", [*self._functions, UNSURE]) if fields.has("function") else None
        if verb == word:
            raise TrigpointError("a word cannot be its own argument")

        def change(sentence: Sentence, start: int) -> Sentence:
            inside = [start <= own < start + len(sentence) for own in (verb, word)]
            if inside[0] != inside[1]:
                raise TrigpointError("a verb and its argument must be in one sentence")
            scheme = self._collection.layers[language].scheme
            return corrected(sentence, scheme, verb - start, word - start, function) if inside[0] else sentence

        return self._changed(language, row, change)

    def _link(self, row: int, fields: Fields) -> list[Rewrite]:
        """A link that counts is removed, and any other is made sure."""
        language = fields.text("language", self._collection.links)
        pair = self._word(fields, "source", language, row), self._word(fields, "target", self._target, row)
        own = self._collection.links[language]
        links = [link for link in own[row] if link[:2] != pair]
        links += [] if any(link[:2] == pair and link[2] >= LINKED for link in own[row]) else [(*pair, SURE)]
        rewrites = [Rewrite(own.sheet, row, own.sheet.spelled(format_pharaoh(Links.of([links]), scores=True)))]
        if self._collection.layers[self._target].sheet.is_converted:
            return rewrites
        # To mark bare words as checked would say that they have no arguments.
        return rewrites + self._changed(self._target, row, lambda s, _: checked(s) if s.is_annotated else s)

    def _word(self, fields: Fields, name: str, language: str, row: int) -> int:
        return fields.number(name, range(sum(map(len, self._collection.sentences(language, row)))))

    def _changed(self, language: str, row: int, change: Callable[[Sentence, int], Sentence]) -> list[Rewrite]:
        """`change` is given each sentence of the row, and where it starts."""
        sheet, placed = self._collection.layers[language].sheet, stretches(self._collection.sentences(language, row))
        return [
            Rewrite(sheet, unit, sheet.spelled(format_sentence(new)))
            for unit, (sentence, start, _) in zip(self._collection.units_of(language, row), placed, strict=True)
            if (new := change(sentence, start)) != sentence
        ]

    def _queued(self) -> Ints:
        """The unchecked rows: those of the given queue, or all by their expected number of wrong decisions."""
        rows = self._queue
        if rows is None:
            arguments = self._collection.arguments(self._target)
            is_unsure = np.array([name == UNSURE for name in self._collection.index(self._target).strings["function"]])
            doubts = np.where(is_unsure[arguments["function"]], 0.5, 1 - arguments["score"])
            rows = np.argsort(-np.bincount(arguments.owner, doubts, len(self._collection)), kind="stable")
        return np.asarray(rows[~self._collection.checked()[rows]])

    def _rows_in(self, queue: Path) -> Ints:
        known, rows = {name: row for row, name in enumerate(self._collection.ids)}, []
        for sentence in read_conllu(queue):
            if not (found := [known[name] for name in row_ids(sentence.sent_id or "") if name in known]):
                raise TrigpointError(f"this sentence's id is not in {self._collection.path}", queue, sentence.line)
            rows.append(found[0])
        return np.array(list(dict.fromkeys(rows)), np.int64)
