"""Raw projection of one row's arguments: the consensus of Bouma et al. (2008, section 4.3), and soft votes."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from trigpoint.corpus.arguments import UNKNOWN_FUNCTION, Argument
from trigpoint.corpus.arrays import Floats
from trigpoint.projection.sources import RowArguments

Ballot = tuple[RowArguments, Floats]  # a source's arguments, and its links [target words, source words]
Tally = dict[tuple[int, int], Counter[str]]  # for each predicate and word, the weight behind each function

LINKED = 0.5
_ACCEPTED, _DOUBTFUL = 0.2, 0.08  # shares of the vote
_UNRIVALLED = 0.4  # a pair with this share stands, whatever its rivals have


def consensus(ballots: Sequence[Ballot], needed: int) -> RowArguments:
    """A pair is an argument if `needed` sources project it, none if `needed` do not, and otherwise `?`.

    A source projects a pair if its two words are linked with a predicate and one of that predicate's arguments.
    A source that has no ballot for this row votes for neither.
    """
    votes: Counter[tuple[int, int]] = Counter()
    not_against: Counter[tuple[int, int]] = Counter()
    functions: Tally = defaultdict(Counter)
    for found, links in ballots:
        partners = defaultdict(list)
        for word, source_word in zip(*(axis.tolist() for axis in np.nonzero(links >= LINKED)), strict=True):
            partners[source_word].append(word)
        projected = {
            (p, w): a.function for a in found.arguments for p in partners[a.predicate] for w in partners[a.word]
        }
        doubted = {(p, w) for predicate, word in found.unsure for p in partners[predicate] for w in partners[word]}
        votes.update(projected.keys())
        not_against.update(projected.keys() | doubted)
        for pair, function in projected.items():
            functions[pair][function] += 1
    pairs = [pair for pair in not_against if pair[0] != pair[1]]
    return RowArguments(
        [Argument(*pair, _function(functions[pair])) for pair in pairs if votes[pair] >= needed],
        [pair for pair in pairs if votes[pair] < needed and len(ballots) - not_against[pair] < needed],
    )


def tally(ballots: Sequence[Ballot], weights: Sequence[float]) -> Tally:
    """Each source argument gives every target pair the product of the two links' probabilities."""
    votes: Tally = defaultdict(Counter)
    for (found, links), weight in zip(ballots, weights, strict=True):
        partners = defaultdict(list)
        words, source_words = np.nonzero(links)
        for word, source_word, p in zip(
            words.tolist(), source_words.tolist(), links[words, source_words].tolist(), strict=True
        ):
            partners[source_word].append((word, p))
        for argument in found.arguments:
            for predicate, p in partners[argument.predicate]:
                for word, q in partners[argument.word]:
                    if predicate != word:
                        votes[predicate, word][argument.function] += weight * p * q * argument.score
    return votes


def vote(ballots: Sequence[Ballot]) -> RowArguments:
    """The pairs with enough of the vote, where no rival has clearly more."""
    votes = tally(ballots, [1 / len(ballots)] * len(ballots)) if ballots else {}
    shares = {pair: min(sum(functions.values()), 1.0) for pair, functions in votes.items()}
    best: dict[object, float] = defaultdict(float)
    for pair, share in shares.items():
        for rivalry in _rivalries(pair, votes[pair]):
            best[rivalry] = max(best[rivalry], share)
    chosen = RowArguments([], [])
    for pair, share in shares.items():
        is_ahead = all(share >= min(best[rivalry], _UNRIVALLED) for rivalry in _rivalries(pair, votes[pair]))
        if share >= _ACCEPTED and is_ahead:
            chosen.arguments.append(Argument(*pair, _function(votes[pair]), share))
        elif share >= _DOUBTFUL:
            chosen.unsure.append(pair)
    return chosen


def _rivalries(pair: tuple[int, int], functions: Counter[str]) -> tuple[object, object]:
    """A word seldom serves two verbs, and a verb seldom has one function twice."""
    return pair[1], (pair[0], _function(functions).partition(":")[0])


def _function(weights: Counter[str]) -> str:
    """The heaviest; of equals, the one from the earlier source."""
    return max(weights, key=lambda function: (function != UNKNOWN_FUNCTION, weights[function]))
