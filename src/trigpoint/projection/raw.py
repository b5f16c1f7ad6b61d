"""Raw projection of arguments: the consensus of Bouma et al. (2008, section 4.3), and soft votes.

All rows are decided at once. A pair of a predicate and a word is held as its `link_keys`.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from trigpoint.corpus.arguments import UNKNOWN_FUNCTION
from trigpoint.corpus.arrays import Bools, Floats, Ints, runs
from trigpoint.corpus.columns import Arguments
from trigpoint.corpus.links import Links, link_keys
from trigpoint.corpus.tokens import Tokens

LINKED = 0.5
_ACCEPTED, _DOUBTFUL = 0.06, 0.08  # shares of the vote; the first after its discount
_UNRIVALLED = 0.2  # a pair with this share stands, whatever its rivals have


class Ballot(NamedTuple):
    arguments: Arguments
    links: Links  # from the source to the target
    is_cast: Bools  # for each row: whether the source has analysed it, and is linked to it


class _Votes(NamedTuple):
    keys: Ints
    functions: Tokens
    weights: Floats


def consensus(ballots: Sequence[Ballot], needed: int) -> Arguments:
    """A pair is an argument if `needed` sources project it, none if `needed` do not, and otherwise `?`.

    A source projects a pair if its two words are linked with a predicate and one of that predicate's arguments.
    A source that casts no ballot for a row votes for neither.
    """
    votes, not_against = [], []
    for (pairs, functions, unsure), links, _ in ballots:
        links = links.keep(links.probability >= LINKED)
        keys, origins, _ = _carried(pairs, links)
        keys, last = np.unique(keys[::-1], return_index=True)
        votes.append(_Votes(keys, _chosen(functions, origins[::-1][last]), np.ones(len(keys))))
        not_against.append(np.union1d(keys, _carried(unsure, links)[0]))
    cast = np.sum([ballot.is_cast for ballot in ballots], 0)
    found, functions, counts = _tallied(len(cast), votes)
    agreed = found.keep(counts >= needed)
    keys, sources = np.unique(np.concatenate(not_against), return_counts=True)
    doubted = Links.of_keys(len(cast), keys, np.ones(len(keys)))
    is_open = (cast[doubted.row] - sources < needed) & (agreed.probability_at(keys) == 0)
    return Arguments(agreed, functions.keep(counts >= needed), doubted.keep(is_open))


def vote(ballots: Sequence[Ballot], fit: Callable[[Links, Tokens], Floats]) -> Arguments:
    """The pairs with enough of the vote, where no rival has clearly more. `fit` discounts pairs with their functions.

    Each source argument gives every target pair the product of the two links' probabilities.
    """
    cast, votes = np.sum([ballot.is_cast for ballot in ballots], 0), []
    for (pairs, functions, _), links, _ in ballots:
        keys, origins, chances = _carried(pairs, links)
        weights = chances * pairs.probability[origins] / cast[pairs.row[origins]]
        votes.append(_Votes(keys, _chosen(functions, origins), weights))
    found, functions, _ = _tallied(len(cast), votes)
    merits = found.probability * fit(found, functions)
    kinds = Tokens.of([[name.partition(":")[0] for name in functions.types]]).ids[functions.ids]
    is_chosen = merits >= _ACCEPTED
    # A word seldom serves two verbs, and a verb seldom has one function twice.
    for rivalry in link_keys(found.row, found.second, 0), link_keys(found.row, found.first, kinds):
        groups, best = np.unique(rivalry, return_inverse=True)[1], np.zeros(len(merits))
        np.maximum.at(best, groups, merits)
        is_chosen &= merits >= np.minimum(best[groups], _UNRIVALLED)
    is_open = ~is_chosen & (found.probability >= _DOUBTFUL)
    return Arguments(found.keep(is_chosen), functions.keep(is_chosen), found.keep(is_open))


def _carried(pairs: Links, links: Links) -> tuple[Ints, Ints, Floats]:
    """The target's pairs that are linked with a source's `pairs`, with which, and how likely both links are."""
    keys, rows = links.keys, pairs.row

    def partners(rows: Ints, words: Ints) -> tuple[Ints, Ints]:
        starts, ends = (np.searchsorted(keys, link_keys(rows, words + step, 0)) for step in (0, 1))
        return np.repeat(np.arange(len(words)), ends - starts), runs(starts, ends - starts)

    origins, predicates = partners(rows, pairs.first)
    places, words = partners(rows[origins], pairs.second[origins])
    differ = links.second[predicates[places]] != links.second[words]
    origins, predicates, words = origins[places[differ]], predicates[places[differ]], words[differ]
    chances = links.probability[predicates].astype(np.float64) * links.probability[words]
    return link_keys(rows[origins], links.second[predicates], links.second[words]), origins, chances


def _chosen(functions: Tokens, places: Ints) -> Tokens:
    return Tokens(functions.types, functions.ids[places], np.array([0, len(places)]))


def _tallied(rows: int, votes: Sequence[_Votes]) -> tuple[Links, Tokens, Floats]:
    """Each pair with its weight up to 1, its heaviest function (of equals, the first), and its whole weight."""
    keys, pair = np.unique(np.concatenate([own.keys for own in votes]), return_inverse=True)
    functions, weights = (
        Tokens.concatenate([own.functions for own in votes]),
        np.concatenate([v.weights for v in votes]),
    )
    _, firsts, choice = np.unique(pair * len(functions.types) + functions.ids, return_index=True, return_inverse=True)
    is_unknown = functions.mapped(UNKNOWN_FUNCTION.__eq__, bool)[firsts]
    ranked = firsts[np.lexsort((firsts, -np.bincount(choice, weights), is_unknown, pair[firsts]))]
    best, totals = ranked[np.searchsorted(pair[ranked], np.arange(len(keys)))], np.bincount(pair, weights)
    found = Links.of_keys(rows, keys, np.minimum(totals, 1.0))
    return found, Tokens(functions.types, functions.ids[best], found.offsets), totals.astype(np.float64)
