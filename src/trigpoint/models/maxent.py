"""Binary maximum-entropy models over hashed indicator features."""

import warnings
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.linear_model import LogisticRegression

from trigpoint.corpus.arrays import Bools, Floats, Ints
from trigpoint.execution.shards import one_blas_thread
from trigpoint.text.spelling import checksum

_checksum = lru_cache(maxsize=1 << 16)(checksum)


def codes(names: Iterable[str]) -> Ints:
    return np.fromiter(map(_checksum, names), np.int64)


def hashed(columns: Ints, size: int) -> Ints:
    """[examples, templates] of any integers, as features below `size`. Equal values of two templates differ."""
    mixed = (columns * columns.shape[-1] + np.arange(columns.shape[-1])).astype(np.uint64) * np.uint64(
        0x9E3779B97F4A7C15
    )
    return np.asarray((mixed >> np.uint64(32)) % np.uint64(size), np.int64)


def indicators(features: Ints, size: int) -> csr_array:
    starts = np.arange(len(features) + 1, dtype=np.int32) * features.shape[1]
    return csr_array((np.ones(features.size), features.ravel().astype(np.int32), starts), (len(features), size))


def fit_maxent(examples: csr_array | Floats, labels: Bools, variance: float = 1.0) -> Floats:
    """A weight for each column, then the bias, under a Gaussian prior. A variance of 1 is MegaM's default."""
    if labels.all() or not labels.any():
        return np.append(np.zeros(examples.shape[1]), 5.0 if labels.any() else -5.0)
    with one_blas_thread(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(alpha=1 / variance, max_iter=200).fit(examples, labels)
    return np.append(model.coef_[0], model.intercept_)


def chances(examples: csr_array | Floats, weights: Floats) -> Floats:
    """Of each example, under the weights from `fit_maxent`."""
    return np.asarray(expit(examples @ weights[:-1] + weights[-1]))
