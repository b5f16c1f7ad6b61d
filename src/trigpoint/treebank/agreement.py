"""Choosing brackets jointly: a bracket is likelier if the words that it is linked to are a likely bracket too."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from trigpoint.corpus.arrays import Floats
from trigpoint.models.maxent import chances, fit_maxent
from trigpoint.treebank.material import Material
from trigpoint.treebank.parser import Chart


def evidence(material: Material, row: int, charts: Sequence[Chart]) -> list[Floats]:
    """For each language, [candidates, features]."""
    places = [np.arange(chart.length) for chart in charts]
    members = [
        ((own >= c.spans[:, :1]) & (own < c.spans[:, 1:])).astype(np.float32)
        for own, c in zip(places, charts, strict=True)
    ]
    votes: list[list[Floats]] = [[] for _ in charts]
    for a, b in material.links:
        if len(members[a]) and len(members[b]):
            links = material.matrix((a, b), row)
            shared, masses = members[a] @ links @ members[b].T, (members[a] @ links.sum(1), members[b] @ links.sum(0))
            overlap = shared / (masses[0][:, None] + masses[1] - shared + 0.05)
            for own, other, matrix, mass in ((a, b, overlap, masses[0]), (b, a, overlap.T, masses[1])):
                square = matrix * matrix
                loose, tight = (
                    np.minimum(fit @ charts[other].probabilities, 1) for fit in (square * square, square**6)
                )
                votes[own].append(np.stack([loose, tight, square.max(1), np.minimum(mass, 1)]))
    return [_features(chart, own) for chart, own in zip(charts, votes, strict=True)]


def _features(chart: Chart, votes: list[Floats]) -> Floats:
    stacked = np.stack(votes) if votes else np.zeros((1, 4, len(chart.spans)))
    loose, tight, cohesion, linked = stacked.mean(0)
    start, end = chart.spans[:, :1], chart.spans[:, 1:]
    crosses = (start < start.T) & (end > start.T) & (end < end.T)
    strength = np.sqrt(tight * chart.probabilities)
    against = ((crosses | crosses.T) * strength).max(1, initial=0)
    # Brackets that share an edge and differ by a word or two compete for the same votes.
    is_twin = np.abs(start - start.T) + np.abs(end - end.T)
    twin = (((is_twin > 0) & (is_twin < 3)) * strength).max(1, initial=0)
    odds = logit(np.clip(chart.probabilities, 1e-3, 1 - 1e-3))
    columns = [odds, odds * linked, loose, tight, np.sqrt(tight), stacked[:, 1].max(0), cohesion, linked, against, twin]
    return np.stack(columns, axis=1)


def learn_agreement(material: Material, rows: Sequence[int], charts: Sequence[Sequence[Chart]]) -> Floats:
    """From tuples that the parser has not learned from."""
    features = [
        own for row, row_charts in zip(rows, charts, strict=True) for own in evidence(material, row, row_charts)
    ]
    truth = [
        c.holds(tree)
        for row, own in zip(rows, charts, strict=True)
        for c, tree in zip(own, material.trees(row), strict=True)
    ]
    return fit_maxent(np.concatenate(features), np.concatenate(truth))


def agreed(material: Material, row: int, charts: Sequence[Chart], weights: Floats) -> list[Chart]:
    """A sentence without translations keeps its own probabilities."""
    if sum(chart.length > 0 for chart in charts) < 2:
        return list(charts)
    pairs = zip(charts, evidence(material, row, charts), strict=True)
    return [chart._replace(probabilities=chances(features, weights)) for chart, features in pairs]
