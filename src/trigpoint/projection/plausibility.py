"""Preparing word links for raw projection, where a link to an article instead of its noun makes a false argument.

Over the whole corpus, the links themselves show which part of speech each target word usually translates.
"""

from dataclasses import replace

import numpy as np

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.projection.evidence import Evidence
from trigpoint.text.spelling import folded


def head_links(evidence: Evidence, *, hard: bool) -> Evidence:
    """Favour each source word's most plausible link: keep only that if `hard`, else weigh the links by plausibility."""
    target = evidence.tokens[0]
    types = np.unique(np.array([folded(word) for word in target.types], object), return_inverse=True)[1][target.ids]
    tags = Tokens.of([tag for s in row for tag in s.upos] for source in evidence.sources for row in source.side.rows)
    counts, ends = np.zeros((len(target.types), len(tags.types))), []
    for number, links in enumerate(evidence.links):
        source_words = tags.offsets[number * len(target) + links.row] + links.second
        ends.append((types[target.offsets[links.row] + links.first], source_words))
        counts += np.bincount(
            ends[-1][0] * counts.shape[1] + tags.ids[source_words], links.probability, counts.size
        ).reshape(counts.shape)
    totals = np.maximum(np.bincount(types, minlength=len(counts)) * len(evidence.links), counts.sum(1))
    shares = (counts + 1) / (totals[:, None] + 1)
    revised = [
        _revised(links, shares[own, tags.ids[source_words]], source_words, hard)
        if number in evidence.slips
        else links  # the user's own
        for number, (links, (own, source_words)) in enumerate(zip(evidence.links, ends, strict=True))
    ]
    return replace(evidence, links=revised)


def _revised(links: Links, usual: Floats, source_words: Ints, hard: bool) -> Links:
    merit = usual * links.probability ** (0.5 if hard else 1)
    best = np.zeros(source_words.max(initial=0) + 1)
    np.maximum.at(best, source_words, merit)
    standing = merit / best[source_words]
    if not hard:
        return replace(links, probability=(links.probability * usual**0.2 * standing**0.5).astype(np.float32))
    is_likely = (links.probability > 0.45) | ((links.probability > 0.2) & (usual > 0.4))
    return replace(links, probability=np.ones_like(links.probability)).keep(
        is_likely & (standing > 0.9) & (usual > 0.1)
    )
