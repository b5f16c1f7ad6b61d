import numpy as np
import pytest

from trigpoint.corpus.tokens import Tokens
from trigpoint.projection.plausibility import UsualTags
from trigpoint.projection.surroundings import Surroundings

TAGS = {"on": "ADP", "the": "DET", "roof": "NOUN", "cats": "NOUN", "sleep": "VERB", "try": "VERB"}


def surroundings(*rows):
    text = Tokens.of(row.split() for row in rows)
    tags = Tokens.of([[TAGS[word] for word in text.types]])
    counts = 20 * np.eye(len(tags.types))[tags.ids]
    whole = Surroundings.of(text, UsualTags(text.ids, tags, [], counts, counts.sum(1)))
    return whole.cut(0, text.offsets[1])


@pytest.mark.parametrize(
    ("rows", "verb", "free", "governed"),
    [
        (["cats sleep on the roof", "on the roof"], 1, 0, 4),
        (["cats roof on sleep", "roof on"], 3, 0, 1),
        (["roof on cats sleep", "roof on"], 3, 2, 0),
    ],
)
def test_adpositions_govern_to_the_side_that_the_text_shows(rows, verb, free, governed):
    fit = surroundings(*rows).fit
    assert fit(verb, governed, "obj") < 0.05
    assert fit(verb, free, "nsubj") > 0.95
    assert fit(verb, governed, "obl:arg") > 0.95


def test_a_verb_in_between_counts_against_a_pair():
    fit = surroundings("cats try sleep").fit
    assert fit(2, 0, "nsubj") < 0.6 * fit(1, 0, "nsubj")
