import numpy as np
import pytest
from support import invented_bitext

from trigpoint.alignment import statistical
from trigpoint.alignment.language import WORD, Spelled
from trigpoint.corpus.tokens import Tokens


@pytest.mark.parametrize("rows", [0, 30, 70, 80, 81, 120, 200, 300])
def test_every_row_of_the_sample_is_counted_once(rows, monkeypatch):
    monkeypatch.setattr(statistical, "_SIZES", (10, 20, 40, 80, 140, 250))
    monkeypatch.setattr(statistical, "_SETTLED_ROWS", 80)
    first, second = (Spelled.of(Tokens.of(map(str.split, side))) for side in invented_bitext(300)[:2])
    untrained = statistical.Decoder.untrained(first, second, np.arange(rows), 1)
    language = untrained.trained(np.arange(rows), statistical.FROM_SCRATCH).model.first
    assert language.occurrences[language.levels == WORD].sum() == first.tokens.lengths[: min(rows, 250)].sum()
