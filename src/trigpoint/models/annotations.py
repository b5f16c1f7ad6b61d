"""Annotation as numbers, in the labels of a parser's inventory."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from trigpoint.corpus.arrays import Bools, Floats, Ints, offsets_of
from trigpoint.corpus.columns import Columns
from trigpoint.corpus.schemes import Scheme, ud_function
from trigpoint.corpus.sentence import NO_HEAD
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.inventory import UNKNOWN, Inventory
from trigpoint.models.reader import padded_places


class Annotation(NamedTuple):
    """A partial analysis. A word may have no arc or several; an arc's relation is a distribution, or all zeros."""

    dependents: Ints  # counted from 0
    heads: Ints  # counted from 1, with 0 for the root
    weights: Floats
    relations: Floats  # [arcs, relations]
    tags: Ints  # of each word, or UNKNOWN
    features: Ints | None  # [words, features]: 0 or 1


@dataclass(frozen=True)
class Annotations:
    """Of many rows, end to end. `relations` and `features` are rows of their tables.

    Each array ends with an item of zeros, to fill up batches with.
    """

    arc_offsets: Ints
    dependents: Ints
    heads: Ints
    weights: Floats
    relations: Ints
    relation_table: Floats
    word_offsets: Ints
    tags: Ints
    features: Ints
    feature_table: Ints | None

    @classmethod
    def of(cls, columns: Columns, scheme: Scheme, inventory: Inventory, *, whole: bool, with_features: bool) -> Self:
        """Unless the text's scheme is the inventory's (`whole`), only its arguments are taken."""
        parts = [_argument_arcs(columns, scheme, inventory, whole)] if scheme.reads_marks or not whole else []
        if whole:
            parts.append(_tree_arcs(columns, scheme, inventory, parts[0].words if parts else np.zeros(0, np.int64)))
        arcs = _Arcs._make(map(np.concatenate, zip(*parts, strict=True)))
        rows = columns.row[arcs.words]
        order, starts = np.argsort(rows, kind="stable"), columns.form.offsets[rows]
        heads = np.where(arcs.heads >= 0, arcs.heads - starts + 1, 0)
        any_argument = inventory.is_argument / np.maximum(inventory.is_argument.sum(), 1)
        tag_numbers = {tag: number for number, tag in enumerate(inventory.tags)}
        return cls(
            offsets_of(np.bincount(rows, minlength=len(columns.form))),
            np.append((arcs.words - starts)[order], 0),
            np.append(heads[order], 0),
            np.append(arcs.weights[order], 0).astype(np.float32),
            np.append(arcs.relations[order], UNKNOWN),
            np.vstack([np.eye(len(inventory.relations)), any_argument, 0 * any_argument], dtype=np.float32),
            columns.form.offsets,
            np.append(columns.upos.mapped(lambda tag: tag_numbers.get(tag, UNKNOWN), np.int64), 0),
            np.append(columns.feats.ids, -1),
            _feature_table(columns.feats, inventory) if whole and with_features else None,
        )

    def __getitem__(self, row: int) -> Annotation:
        return self._at(slice(*self.arc_offsets[row : row + 2]), slice(*self.word_offsets[row : row + 2]))

    def batch(self, rows: Ints) -> Annotation:
        """With a first axis for the rows, which are filled up with zeros."""
        return self._at(padded_places(self.arc_offsets, rows), padded_places(self.word_offsets, rows))

    def says_anything(self) -> Bools:
        """For each row."""
        return np.diff(self.arc_offsets + offsets_of(self.tags >= 0)[self.word_offsets]) > 0

    def _at(self, arcs: Ints | slice, words: Ints | slice) -> Annotation:
        relations = self.relation_table[self.relations[arcs]]
        features = None if self.feature_table is None else self.feature_table[self.features[words]]
        return Annotation(
            self.dependents[arcs], self.heads[arcs], self.weights[arcs], relations, self.tags[words], features
        )


class _Arcs(NamedTuple):
    words: Ints  # among the running words
    heads: Ints  # likewise, or -1 for the root
    weights: Floats
    relations: Ints  # one more than the inventory has stands for an argument of unknown function


def _argument_arcs(columns: Columns, scheme: Scheme, inventory: Inventory, whole: bool) -> _Arcs:
    pairs, functions, _ = scheme.arguments_in(columns)
    heads, words = columns.form.offsets[pairs.row] + [pairs.first, pairs.second]
    relations = functions.mapped(lambda function: inventory.relation_number(ud_function(function)), np.int64)
    if whole:  # the tree's own relation may be a subtype
        is_in_tree = columns.deprel.mapped(scheme.function, object)[words] == functions.mapped(ud_function, object)
        is_in_tree &= columns.governor[words] == heads
        relations = np.where(is_in_tree, columns.deprel.mapped(inventory.relation_number, np.int64)[words], relations)
    return _Arcs(words, heads, pairs.probability, np.where(relations == UNKNOWN, len(inventory.relations), relations))


def _tree_arcs(columns: Columns, scheme: Scheme, inventory: Inventory, marked: Ints) -> _Arcs:
    """Of all words but the `marked`. In a row with marks, only those say what is an argument."""
    is_marked = np.bincount(marked, minlength=len(columns.head)) > 0
    words = np.flatnonzero((columns.head != NO_HEAD) & ~is_marked)
    relations = columns.deprel.mapped(inventory.relation_number, np.int64)
    relations[columns.rows_with(is_marked)[columns.row] & columns.deprel.mapped(scheme.function, bool)] = UNKNOWN
    return _Arcs(words, columns.governor[words], np.ones(len(words)), relations[words])


def _feature_table(feats: Tokens, inventory: Inventory) -> Ints:
    """[types + 1, features]"""
    numbers = {feature: number for number, feature in enumerate(inventory.features)}
    table = np.zeros((len(feats.types) + 1, len(numbers)), np.uint8)
    for row, items in zip(table, feats.types, strict=False):
        row[[numbers[item] for item in items.split("|") if item in numbers]] = 1
    return table
