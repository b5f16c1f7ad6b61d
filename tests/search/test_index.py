import numpy as np
import pytest

from trigpoint.corpus.arrays import offsets_of
from trigpoint.search.index import Table


@pytest.mark.parametrize("swaps", [0, 1, 3, 200])
def test_selected_rows_keep_their_items_however_long_their_runs(swaps):
    random = np.random.default_rng(swaps)
    offsets = offsets_of(random.integers(4, size=300))
    table, rows = Table(offsets, {"item": np.arange(offsets[-1])}), np.arange(300)
    rows[random.integers(300, size=swaps)] = random.integers(300, size=swaps)
    chosen = table.select(rows)
    assert [chosen.of(place, "item") for place in range(300)] == [table.of(row, "item") for row in rows]
