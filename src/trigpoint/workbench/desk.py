"""The open files, and everything that the page can ask of them. Requests take turns, under `lock`."""

import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.cache import digest
from trigpoint.search.collection import Collection
from trigpoint.search.concordance import Concordance
from trigpoint.search.drawing import svg_of
from trigpoint.search.finder import find
from trigpoint.search.sheet import Sheet
from trigpoint.search.texts import Texts
from trigpoint.search.treebanks import Treebanks
from trigpoint.workbench.annotating import Annotating
from trigpoint.workbench.correcting import Correcting
from trigpoint.workbench.fields import Fields
from trigpoint.workbench.job import Job, Json
from trigpoint.workbench.proposals import LinkProposer
from trigpoint.workbench.saving import Conflict, Rewrite, Saver, StaleFile
lazy from trigpoint.workbench.model_proposals import proposers_from

PAGE = 25  # rows of the list, or hits
_REMEMBERED_STEPS = 10_000
_PREVIEW_WORDS, _CHARTED = 14, 12


class _Step(NamedTuple):
    row: int
    before: list[Rewrite]
    after: list[Rewrite]


class Desk:
    def __init__(self, read: Callable[[], Collection], model: Path | None = None, queue: Path | None = None) -> None:
        self._read, self._model, self._queue = read, model, queue
        self.lock, self._step_numbers = threading.RLock(), count(1)
        self._saver = Saver(self.lock)
        self._found: Concordance | None = None
        self._open()

    def close(self) -> None:
        self._saver.close()

    def reload(self, fields: Fields) -> Json:
        self._saver.close()
        self._saver = Saver(self.lock)
        self._open()
        return self.describe(fields)

    def describe(self, fields: Fields) -> Json:
        collection = self._collection
        return self._job.description() | {
            "files": [sheet.path.name for sheet in collection.sheets],
            "languages": collection.from_top,
            "rows": len(collection),
            "orders": [*self._ways],
            "firstOrder": "queue" if self._queue else "all",
            "page": PAGE,
            "notices": self._notices,
        }

    def listing(self, fields: Fields) -> Json:
        """The page of an order that holds the place `at`, or the row with the id `find`.

        An order is worked out again only if it is asked for `afresh`, so that rows keep their places while edited.
        """
        self._require_current()
        name, collection = fields.text("order", [*self._ways, "hits"]), self._collection
        if name == "hits":
            self._orders[name] = self.found(fields.text("query"), afresh=False).rows
        elif name not in self._orders or fields.has("afresh"):
            self._orders[name] = self._ways[name]()
        rows = self._orders[name]
        if fields.has("find") or fields.has("row"):
            row = collection.row_of(fields.text("find")) if fields.has("find") else fields.number("row")
            at = int(np.argmax(rows == row)) if len(rows) else 0
        else:
            at = min(fields.number("at"), max(len(rows) - 1, 0))
        start = at - at % PAGE
        entries = list(map(self._entry, rows[start : start + PAGE].tolist()))
        return {"total": len(rows), "start": start, "at": at, "entries": entries}

    def view(self, fields: Fields) -> Json:
        row, hidden = self._row(fields), fields.texts("hidden")
        languages = [language for language in self._collection.from_top if language not in hidden]
        scene, more = self._job.shown(row, languages, fields)
        lines = [
            {
                "language": line.language,
                "words": line.tree.words,
                "brackets": [bracket._asdict() for bracket in line.tree.brackets],
                "arguments": [*line.arguments, *((*pair, "?", None) for pair in line.unsure)],
                "isProposal": line.is_proposal,
                "isRightToLeft": line.is_right_to_left,
            }
            for line in scene.lines
        ]
        return self._entry(row) | more | {
            "version": self._version(row),
            "svg": svg_of(scene.only(languages)),
            "lines": lines,
            "links": [[*pair, links] for pair, links in scene.links.items()],
            "trouble": self._saver.trouble,
        }  # fmt: skip

    def edit(self, fields: Fields) -> Json:
        row = self._row(fields)
        if fields.text("version") != self._version(row):
            raise Conflict(
                "This row was changed in another tab, so your edit was not made. Here is the row as it is now"
            )
        return self._apply(row, self._job.rewrites(row, fields), fields)

    def revert(self, fields: Fields) -> Json:
        """Undoing is itself a step, and to revert that is to redo."""
        self._require_current()
        if (step := self._steps.get(fields.number("step"))) is None:
            raise Conflict("That step can no longer be taken back")
        if any(sheet.text(unit) != text for sheet, unit, text in step.after):
            raise Conflict(f"Row {self._collection.ids[step.row]} was changed in another tab, and stays as it is")
        return self._apply(step.row, step.before, fields)

    def search(self, fields: Fields) -> Json:
        found = self.found(fields.text("query"), afresh=not fields.has("at"))
        start = fields.number("at") if fields.has("at") else 0
        counts = {name: list(getattr(found, name).items())[:_CHARTED] for name in ("frames", "orders")}
        hits = [found[number]._asdict() for number in range(start, min(start + PAGE, len(found)))]
        is_mirrored = bool(hits) and self._collection.line(found.language, hits[0]["row"]).is_right_to_left
        sizes = {"total": len(found), "rows": len(found.rows)}
        return counts | sizes | {"language": found.language, "isRightToLeft": is_mirrored, "hits": hits}

    def found(self, query: str, *, afresh: bool) -> Concordance:
        self._require_current()
        if afresh or self._found is None or self._found.query != query:
            self._found = find(self._collection, query)
        return self._found

    def _open(self) -> None:
        collection = self._read()
        job = self._job_for(collection)
        self._sheets: list[Sheet] = [*collection.sheets, *(links.sheet for links in collection.links.values())]
        self._collection, self._job = collection, job
        self._notices = list(filter(None, map(self._saver.recover, self._sheets)))
        self._ways: dict[str, Callable[[], Ints]] = {
            "all": lambda: np.arange(len(collection)),
            "unchecked": lambda: np.flatnonzero(~collection.checked()),
        } | job.orders()
        self._orders: dict[str, Ints] = {}
        self._steps: dict[int, _Step] = {}
        self._found = None

    def _job_for(self, collection: Collection) -> Job:
        if isinstance(collection, Texts) and not self._model:
            return Correcting(collection, self._queue)
        if not isinstance(collection, Treebanks) or self._queue:
            raise TrigpointError("--model goes with a .lean file, and --queue with CoNLL-U")
        if not self._model:
            return Annotating(collection, LinkProposer)

        return Annotating(collection, proposers_from(self._model, collection))

    def _require_current(self) -> None:
        for sheet in self._sheets:
            if sheet.is_stale:
                raise StaleFile(sheet.path)

    def _row(self, fields: Fields) -> int:
        self._require_current()
        return fields.number("row", range(len(self._collection)))

    def _version(self, row: int) -> str:
        units = [*self._collection.units(row), *((links.sheet, row) for links in self._collection.links.values())]
        return str(digest(*(f"{sheet.text(unit)}\0".encode() for sheet, unit in units)))

    def _entry(self, row: int) -> Json:
        collection = self._collection
        text = " ".join(collection.line(collection.languages[0], row).tree.words[:_PREVIEW_WORDS])
        return {"row": row, "id": collection.ids[row], "text": text, "isChecked": collection.is_checked(row)}

    def _apply(self, row: int, rewrites: list[Rewrite], fields: Fields) -> Json:
        number = None
        if rewrites:
            before = [rewrite._replace(text=rewrite.sheet.text(rewrite.unit)) for rewrite in rewrites]
            self._saver.save(rewrites)
            self._steps[number := next(self._step_numbers)] = _Step(row, before, rewrites)
            self._steps.pop(number - _REMEMBERED_STEPS, None)
        return self.view(Fields({**fields.values, "row": row})) | {"step": number}
