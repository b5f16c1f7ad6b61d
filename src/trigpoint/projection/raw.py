"""Raw projection of one row's arguments: the consensus of Bouma et al. (2008, section 4.3), and soft votes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from trigpoint.corpus.arguments import UNKNOWN_FUNCTION, Argument
from trigpoint.corpus.arrays import Floats
from trigpoint.projection.sources import RowArguments

Ballot = tuple[RowArguments, Floats]  # a source's arguments, and its links [target words, source words]
Tally = dict[tuple[int, int], Counter[str]]  # for each predicate and word, the weight behind each function

LINKED = 0.5
_ACCEPTED, _DOUBTFUL = 0.06, 0.08  # shares of the vote; the first after its discount
_UNRIVALLED = 0.2  # a pair with this share stands, whatever its rivals have


def consensus(ballots: Sequence[Ballot], needed: int) -> RowArguments:
    """A pair is an argument if `needed` sources project it, none if `needed` do not, and otherwise `?`.

    A source projects a pair if its two words are linked with a predicate and one of that predicate's arguments.
    A source that has no ballot for this row votes for neither.
    """
    functions: dict[tuple[int, int], list[str]] = defaultdict(list)  # one from each source that projects the pair
    not_against: dict[tuple[int, int], int] = defaultdict(int)
    for found, links in ballots:
        partners = defaultdict(list)
        words, source_words = (links >= LINKED).nonzero()
        for word, source_word in zip(words.tolist(), source_words.tolist(), strict=True):
            partners[source_word].append(word)
        projected = {
            (p, w): a.function for a in found.arguments for p in partners[a.predicate] for w in partners[a.word]
        }
        doubted = {(p, w) for predicate, word in found.unsure for p in partners[predicate] for w in partners[word]}
        for pair in projected.keys() | doubted:
            not_against[pair] += 1
        for pair, function in projected.items():
            functions[pair].append(function)
    decided = RowArguments([], [])
    for pair, count in not_against.items():
        if pair[0] == pair[1]:
            continue
        if len(votes := functions[pair]) >= needed:
            decided.arguments.append(Argument(*pair, _function({name: votes.count(name) for name in votes})))
        elif len(ballots) - count < needed:
            decided.unsure.append(pair)
    return decided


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


def vote(ballots: Sequence[Ballot], fit: Callable[[int, int, str], float]) -> RowArguments:
    """The pairs with enough of the vote, where no rival has clearly more. `fit` discounts a pair and its function."""
    votes = tally(ballots, [1 / len(ballots)] * len(ballots)) if ballots else {}
    shares = ((pair, functions, min(sum(functions.values()), 1.0)) for pair, functions in votes.items())
    proposed = [Argument(*pair, _function(functions), share) for pair, functions, share in shares if share >= _ACCEPTED]
    merits = {argument: argument.score * fit(*argument[:3]) for argument in proposed}
    best: dict[object, float] = defaultdict(float)
    for argument, merit in merits.items():
        for rivalry in _rivalries(argument):
            best[rivalry] = max(best[rivalry], merit)
    chosen = RowArguments([], [])
    for argument, merit in merits.items():
        if merit >= _ACCEPTED and all(merit >= min(best[rivalry], _UNRIVALLED) for rivalry in _rivalries(argument)):
            chosen.arguments.append(argument)
        elif argument.score >= _DOUBTFUL:
            chosen.unsure.append(argument[:2])
    return chosen


def _rivalries(argument: Argument) -> tuple[object, object]:
    """A word seldom serves two verbs, and a verb seldom has one function twice."""
    return argument.word, (argument.predicate, argument.function.partition(":")[0])


def _function(weights: Mapping[str, float]) -> str:
    """The heaviest; of equals, the one from the earlier source."""
    return max(weights, key=lambda function: (function != UNKNOWN_FUNCTION, weights[function]))
