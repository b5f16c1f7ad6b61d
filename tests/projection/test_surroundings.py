import numpy as np
import pytest

from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.projection.plausibility import UsualTags
from trigpoint.projection.surroundings import Surroundings

TAGS = {"on": "ADP", "the": "DET", "roof": "NOUN", "cats": "NOUN", "sleep": "VERB", "try": "VERB"}


def fit_in(*rows):
    text = Tokens.of(row.split() for row in rows)
    tags = Tokens.of([[TAGS[word] for word in text.types]])
    counts = 20 * np.eye(len(tags.types))[tags.ids]
    whole = Surroundings.of(text, UsualTags(text.ids, tags, [], counts, counts.sum(1)))
    return lambda verb, word, function: whole.fit(Links.of([[(verb, word, 1)]]), Tokens.of([[function]])).item()


@pytest.mark.parametrize(
    ("rows", "verb", "free", "governed"),
    [
        (["cats sleep on the roof", "on the roof"], 1, 0, 4),
        (["cats roof on sleep", "roof on"], 3, 0, 1),
        (["roof on cats sleep", "roof on"], 3, 2, 0),
    ],
)
def test_adpositions_govern_to_the_side_that_the_text_shows(rows, verb, free, governed):
    fit = fit_in(*rows)
    assert fit(verb, governed, "obj") < 0.05
    assert fit(verb, free, "nsubj") > 0.95
    assert fit(verb, governed, "obl:arg") > 0.95


def test_a_verb_in_between_counts_against_a_pair():
    fit = fit_in("cats try sleep")
    assert fit(2, 0, "nsubj") < 0.6 * fit(1, 0, "nsubj")
