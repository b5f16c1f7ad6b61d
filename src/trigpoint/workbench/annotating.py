"""Annotating a lean treebank, perhaps beside a second annotator's."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.brackets import Bracket, Tree, TreeTuple
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.provenance import checked
from trigpoint.formats.lean import format_tuple, parse_tuple
from trigpoint.search.drawing import svg_of
from trigpoint.search.layers import commented, is_checked
from trigpoint.search.scene import Line, Scene
from trigpoint.search.treebanks import Treebanks
from trigpoint.workbench import bracketing, comparing
from trigpoint.workbench.fields import Fields
from trigpoint.workbench.job import Job, Json
from trigpoint.workbench.proposals import Proposer
from trigpoint.workbench.saving import Rewrite

_RECENT_ROWS = 8


class Annotating(Job):
    def __init__(self, collection: Treebanks, proposers: Callable[[Treebanks, int], Proposer]) -> None:
        self._collection, self._proposer = collection, lru_cache(_RECENT_ROWS)(partial(proposers, collection))

    def description(self) -> Json:
        return {"job": "annotate"}

    def orders(self) -> dict[str, Callable[[], Ints]]:
        return {"disputed": lambda: np.flatnonzero(self._collection.disputed())} if self._collection.other else {}

    def shown(self, row: int, languages: list[str], fields: Fields) -> tuple[Scene, Json]:
        scene, ours = self._collection.scene(row), self._collection.own[row]
        proposed = {} if fields.has("unaided") else self._proposed(row, ours)
        lines = [
            Line(name, proposed.get(name, ours.trees[name]), is_proposal=name in proposed) for name in scene.languages
        ]
        if (theirs := self._collection.second_opinion(row)) is None:
            return replace(scene, lines=lines), {}
        theirs = comparing.numbered_alike(theirs, ours)
        lines = [replace(line, disputed=comparing.disputed(ours, theirs, line.language)) for line in lines]
        beside = [Line(name, theirs.trees[name], disputed=comparing.disputed(theirs, ours, name)) for name in languages]
        links = scene.links if comparing.have_same_words(ours, theirs) else {}
        other = {"svg": svg_of(Scene(beside, links)), "differences": comparing.differences(ours, theirs)}
        return replace(scene, lines=lines), {"other": other}

    def rewrites(self, row: int, fields: Fields) -> list[Rewrite]:
        sheet, trees = self._collection.own.sheet, self._collection.own[row]
        action = fields.text("action", ("check", "accept", "adopt", "bracket", "link", "unlink", "remove"))
        if action == "check":
            edited = replace(trees, comments=checked(commented(trees)).comments)
        elif action == "accept":
            chosen = {name: tree for name, tree in self._proposed(row, trees).items() if name in fields.texts("lines")}
            edited = bracketing.with_trees(trees, chosen)
        elif action == "adopt":
            edited = self._adopted(row, trees)
        else:
            edited = self._edited(row, trees, action, fields)
        text = format_tuple(edited)
        parse_tuple(text.rstrip("\n").split("\n"), sheet.path, trees.line)  # never save what would not open again
        return [] if edited == trees else [Rewrite(sheet, row, sheet.spelled(text))]

    def _proposed(self, row: int, trees: TreeTuple) -> dict[str, Tree]:
        is_done = is_checked(trees) or all(tree.brackets for tree in trees.trees.values())
        return {} if is_done else self._proposer(row).proposed(trees.trees)

    def _adopted(self, row: int, trees: TreeTuple) -> TreeTuple:
        theirs = self._collection.second_opinion(row)
        if theirs is None or not comparing.have_same_words(trees, theirs):
            raise TrigpointError("no other file has this tuple with the same words")
        return bracketing.with_trees(trees, comparing.numbered_alike(theirs, trees).trees)

    def _edited(self, row: int, trees: TreeTuple, action: str, fields: Fields) -> TreeTuple:
        """The action is on some words, or with `number` on their bracket. `to` is an index in the line `held`."""
        language = fields.text("language", trees.trees)
        tree = trees.trees[language]
        start = fields.number("start", range(len(tree.words)))
        stretch = start, fields.number("end", range(start + 1, len(tree.words) + 1))
        if action == "bracket":
            fresh = bracketing.fresh_number(trees.trees.values())
            edited = bracketing.bracketed(trees, language, stretch, fresh)
            wanted = fresh if fields.has("unaided") else self._proposer(row).index_for(edited.trees, language, fresh)
            return bracketing.linked(edited, language, fresh, wanted)
        numbers = [bracket.number for bracket in tree.brackets if bracket[:2] == stretch]
        number = fields.number("number", numbers) if fields.has("number") else None
        if action == "link":
            held = fields.text("held", trees.trees)
            wanted = fields.number("to", trees.trees[held].phrases)
            if number is not None:
                return (bracketing.joined if held == language else bracketing.linked)(trees, language, number, wanted)
            trees = trees if held == language else bracketing.unlinked(trees, language, wanted)
            return bracketing.bracketed(trees, language, stretch, wanted)
        if number is None:
            raise TrigpointError("no bracket is selected")
        if action == "unlink":
            return bracketing.unlinked(trees, language, number)
        return bracketing.removed(trees, language, Bracket(*stretch, number))
