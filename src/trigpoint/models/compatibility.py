"""Which labels go together, as counted in the trees that a parser learns from: a verb seldom has two subjects.

The network decides each word on its own, and in a strange language it often breaks such habits, which hold whatever
the word order is. Two steps of mean-field inference bring them back.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array

from trigpoint.corpus.arrays import Floats, Ints, normalised, offsets_of, owners
from trigpoint.execution.compiled import kernel
from trigpoint.models.biaffine import Lesson
from trigpoint.models.inventory import Inventory

CANDIDATES = 2  # heads of each word
_COUNTED_SENTENCES = 4_000
_SIBLING_WEIGHT, _TAG_WEIGHT = 1.3, 0.5
# Limits on how much likelier than by chance a pair counts. Siblings only repel: attraction draws in false arguments.
_SIBLING_RANGE, _TAG_RANGE = (0.02, 1), (0, 10)
_MOST_PENALTY = np.float32(-20)


class Compatibility(NamedTuple):
    siblings: Floats  # [relations, relations]: added to the log odds of the second where its head has the first
    tags: Floats  # [relations, tags]: how much likelier than by chance a word has both

    @classmethod
    def of(cls, lessons: Sequence[Lesson], inventory: Inventory) -> Self | None:
        """The subtypes of a relation are counted together."""
        if not (sample := lessons[:: len(lessons) // _COUNTED_SENTENCES + 1]):
            return None
        kinds = np.unique([relation.partition(":")[0] for relation in inventory.relations], return_inverse=True)[1]
        heads = np.concatenate([lesson.heads[:, 0] for lesson in sample])
        relations = np.concatenate([lesson.relations for lesson in sample]) @ (kinds[:, None] == np.unique(kinds))
        starts, words = offsets_of([len(lesson.heads) for lesson in sample]), np.flatnonzero(heads)
        arcs = coo_array(
            (np.ones(len(words)), ((starts[owners(starts)] + heads)[words], words)), (len(heads) + 1, len(heads))
        )
        families = arcs @ relations
        siblings = _lift(np.maximum(families.T @ families - relations[words].T @ relations[words], 0))
        tags = _lift(relations.T @ np.concatenate([lesson.tags for lesson in sample]))
        return cls(
            _SIBLING_WEIGHT * np.log(siblings.clip(*_SIBLING_RANGE))[kinds][:, kinds], tags.clip(*_TAG_RANGE)[kinds]
        )

    def among_siblings(self, odds: Floats, heads: Ints, relations: Floats, lengths: Ints) -> tuple[Floats, Families]:
        """The arcs' odds [sentences, words, words + 1], revised.

        `heads` [sentences, words, CANDIDATES] are the likeliest, and `relations` are under each of them.
        """
        is_word = (np.arange(odds.shape[1]) < lengths[:, None])[..., None]
        chances = np.take_along_axis(odds, heads, 2) / odds.sum(2, keepdims=True) * is_word
        rest = np.maximum(1 - chances.sum(2, keepdims=True), 0)
        first = Families(self.siblings, heads, chances[..., None] * relations)
        revised = relations * first.factors(heads)
        fit = revised.sum(3)
        total = (fit * chances).sum(2, keepdims=True) + rest * fit.mean(2, keepdims=True)
        # Half a step: after a whole one, two rivals would both have given way.
        families = first._replace(joint=(first.joint + revised * (chances / total)[..., None]) / 2)
        fit = (relations * families.factors(heads)).sum(3)
        factors = np.ones_like(odds)
        np.put_along_axis(factors, heads, fit / fit.mean(2, keepdims=True), 2)
        return odds * factors, families

    def tags_given(self, tags: Floats, relations: Floats) -> Floats:
        return normalised(tags * (relations @ self.tags) ** _TAG_WEIGHT)


class Families(NamedTuple):
    """What dependents each word of a batch is expected to have."""

    siblings: Floats
    heads: Ints
    joint: Floats  # [sentences, words, CANDIDATES, relations]: the chance of that head and relation

    def factors(self, heads: Ints) -> Floats:
        """On each relation, under any `heads` [sentences, words, choices], from those heads' other dependents."""
        each = (self.joint.reshape(-1, len(self.siblings)) @ self.siblings).reshape(self.joint.shape)
        penalties = _from_others(each, self.heads, np.ascontiguousarray(heads))
        return np.asarray(np.exp(penalties, out=penalties))


@kernel
def _from_others(penalties: Floats, given: Ints, heads: Ints) -> Floats:
    """Under each of `heads`, the sum of the `penalties` of the other words that have it among their `given` heads."""
    size, length, _, count = penalties.shape
    found = np.empty((*heads.shape, count), np.float32)
    for place in range(size):
        families = np.zeros((length + 1, count), np.float32)
        for word, choice in np.ndindex(given.shape[1:]):
            family, own = families[given[place, word, choice]], penalties[place, word, choice]
            for n in range(count):
                family[n] += own[n]
        for word, asked in np.ndindex(heads.shape[1:]):
            others, family = found[place, word, asked], families[heads[place, word, asked]]
            for n in range(count):
                others[n] = family[n]
            for choice in range(given.shape[2]):
                if given[place, word, choice] == heads[place, word, asked]:
                    own = penalties[place, word, choice]
                    for n in range(count):
                        others[n] -= own[n]
            for n in range(count):
                others[n] = max(others[n], _MOST_PENALTY)
    return found


def _lift(counts: Floats) -> Floats:
    expected = counts.sum(1, keepdims=True) * counts.sum(0) / np.maximum(counts.sum(), 1)
    return np.asarray((counts + 1) / (expected + 1), np.float32)
