"""Word vectors from the parallel text itself, for a network that has no encoder to start from.

A word is described by its neighbours and by the neighbours of its translations, so that words which behave alike get
like vectors in every language, and what is learned about one language's words carries over to the others.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array

from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.shards import in_order
from trigpoint.models.lexical import ABSENT, Lexicon
from trigpoint.models.reader import EMBEDDING
from trigpoint.text.spelling import folded

_CONTEXT_WORDS, _CONTEXT_ENDINGS = 120, 40
_OWN_SIZE = 32
_SCALE = 0.3


def initial_embeddings(
    lexicon: Lexicon, corpus: Sequence[tuple[str, Tokens]], links: Mapping[tuple[int, int], Links], workers: int
) -> Floats:
    """[features, EMBEDDING]: for each spelling feature, the mean vector of the words that have it."""
    texts = [text for _, text in corpus]
    own = list(in_order(_by_neighbours, texts, workers))
    blocks = [
        [own[a] if a == b else np.zeros((len(own[a]), _OWN_SIZE)) for b in range(len(texts))] for a in range(len(texts))
    ]
    for (a, b), found in links.items():
        ends = (
            texts[a].ids[texts[a].offsets[found.row] + found.first],
            texts[b].ids[texts[b].offsets[found.row] + found.second],
        )
        counts = coo_array((found.probability, ends), (len(own[a]), len(own[b]))).tocsr()
        blocks[a][b], blocks[b][a] = _means(counts, own[b]), _means(counts.T.tocsr(), own[a])
    frequency = np.concatenate([np.bincount(text.ids, minlength=len(text.types)) for text in texts])
    vectors = _reduced(np.vstack([np.hstack(row) for row in blocks]), np.log1p(frequency), EMBEDDING)
    features = np.vstack([lexicon.by_type(text, language) for language, text in corpus])
    types = np.repeat(np.arange(len(features)), features.shape[1])
    having = coo_array(
        (np.sqrt(frequency)[types], (features.ravel(), types)), (len(lexicon.names), len(features))
    ).tocsr()
    table = _means(having, vectors) * _SCALE / (vectors.std() + 1e-9)
    table[ABSENT] = 0
    return np.asarray(table, np.float32)


def _by_neighbours(text: Tokens) -> Floats:
    """[types, _OWN_SIZE], from the common words, or else the endings, two to either side."""
    words = [folded(word) for word in text.types]
    word, ending = _ranks(words, text.ids), _ranks([word[-2:] for word in words], text.ids)
    kinds = np.where(word < _CONTEXT_WORDS, word, _CONTEXT_WORDS + np.minimum(ending, _CONTEXT_ENDINGS))[text.ids]
    width = _CONTEXT_WORDS + _CONTEXT_ENDINGS + 2
    starts, ends = (np.repeat(edges, text.lengths) for edges in (text.offsets[:-1], text.offsets[1:]))
    parts = []
    for step in (-2, -1, 1, 2):
        places = np.arange(len(kinds)) + step
        neighbour = np.where((places >= starts) & (places < ends), kinds.take(places, mode="clip"), width - 1)
        counts = coo_array((np.ones(len(kinds), np.float32), (word[text.ids], neighbour)), (len(words), width))
        parts.append(np.sqrt(counts.toarray()) / abs(step))
    profile = np.hstack(parts)
    profile /= np.linalg.norm(profile, axis=1, keepdims=True) + 1e-6
    return _reduced(profile, np.log1p(np.bincount(word[text.ids], minlength=len(words))), _OWN_SIZE)[word]


def _ranks(names: list[str], ids: Ints) -> Ints:
    """For each type, the rank of its name by frequency."""
    numbers = np.unique(np.array(names, object), return_inverse=True)[1]
    return np.argsort(np.argsort(-np.bincount(numbers[ids], minlength=len(names)), kind="stable"))[numbers]


def _means(weights: csr_array, vectors: Floats) -> Floats:
    return np.asarray(diags_array(1 / (weights.sum(1) + 0.5)) @ (weights @ vectors))


def _reduced(vectors: Floats, weights: Floats, size: int) -> Floats:
    """The first principal components, with zeros where there are fewer."""
    centred = vectors - weights @ vectors / (weights.sum() + 1e-9)
    axes = np.linalg.eigh((centred.T * weights) @ centred)[1][:, ::-1][:, :size]
    return np.pad(centred @ axes, ((0, 0), (0, size - axes.shape[1])))
