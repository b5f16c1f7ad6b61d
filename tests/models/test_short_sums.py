import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from trigpoint.models import linear, short_sums

pytestmark = pytest.mark.skipif(not short_sums.can_compile(), reason="needs AVX2")


def rounded(values, norm, steps):
    scales, whole = short_sums.least_scales(values, norm), np.empty(values.shape, np.uint8)
    linear._quantise(values, scales, whole, steps, 0)
    return whole.view(np.int8) * scales[:, None].astype(np.float64)


@given(st.tuples(*(st.integers(1, most) for most in (9, 40, 300))), st.integers(0, 999), st.floats(0, 5), st.booleans())
def test_sums_are_exact_even_when_inputs_and_weights_point_the_same_way(sizes, seed, power, is_parallel):
    (rows, outputs, width), chance = sizes, np.random.default_rng(seed)
    weight, inputs = (
        (chance.choice([-1, 1], (count, width)) * chance.random((count, width)) ** power).astype(np.float32)
        for count in (outputs, rows)
    )
    if is_parallel:
        inputs = np.resize(np.concatenate([weight[:2], -weight[:2]]), inputs.shape)
    bias = chance.normal(size=outputs).astype(np.float32)
    found = linear._short_sums_linear(weight, bias)(torch.from_numpy(inputs)).numpy()
    exact = (
        rounded(inputs, short_sums.INPUT_NORM, 127) @ rounded(weight, short_sums.WEIGHT_NORM, short_sums.WEIGHT_STEPS).T
    )
    np.testing.assert_allclose(found, exact + bias, rtol=1e-5, atol=1e-5)
    bounds = np.outer(*(np.linalg.norm(own, axis=1) for own in (inputs, weight)))
    assert (np.abs(found - bias - inputs @ weight.T) <= 0.08 * bounds + 1e-5).all()
