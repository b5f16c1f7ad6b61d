"""Alignment error rate (Och and Ney 2003)."""

from trigpoint.corpus.links import SURE, Links
from trigpoint.scores.counts import Figures, percent


def score_links(gold: Links, output: Links) -> Figures:
    """Precision counts the possible links as right; recall asks only for the sure ones."""
    marks = gold.probability_at(output.keys)
    sure, possible, expected = int((marks == SURE).sum()), int((marks > 0).sum()), int((gold.probability == SURE).sum())
    agreement = percent(sure + possible, len(marks) + expected)
    return {
        "AER": None if agreement is None else 100 - agreement,
        "P": percent(possible, len(marks)),
        "R": percent(sure, expected),
    }
