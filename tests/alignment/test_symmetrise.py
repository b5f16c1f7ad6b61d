import numpy as np
import pytest

from trigpoint import Links
from trigpoint.alignment.posteriors import Posteriors
from trigpoint.alignment.symmetrise import symmetrised

# Both ways; a neighbour one way; far away with one word taken; far away with both words free.
FOUND = Posteriors(Links.of([[(0, 0, 0.9), (0, 1, 0.4), (0, 5, 0.4), (4, 3, 0.4)]]), np.array([0.9, 0.8, 0.8, 0]))


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("mean", [(0, 0)]),
        ("intersect", [(0, 0)]),
        ("reverse", [(0, 0), (4, 3)]),
        ("forward", [(0, 0), (0, 1), (0, 5)]),
        ("grow-diag", [(0, 0), (0, 1)]),
        ("grow-diag-final-and", [(0, 0), (0, 1), (4, 3)]),
        ("grow-diag-final", [(0, 0), (0, 1), (0, 5), (4, 3)]),
        ("union", [(0, 0), (0, 1), (0, 5), (4, 3)]),
    ],
)
def test_heuristics(method, expected):
    assert symmetrised(FOUND, method).pairs(0) == expected
