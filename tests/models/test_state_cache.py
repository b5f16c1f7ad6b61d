import os
import shutil

import numpy as np
import pytest

from trigpoint.corpus.tokens import Tokens
from trigpoint.formats import cache
from trigpoint.models.encoder import Encoder

WORDS = Tokens.of([["The", "ferry", "leaves"], ["Yes"]])


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("TRIGPOINT_KEEP_STATES", "1")
    monkeypatch.setattr(cache, "LEAST_ROWS", 1)
    return lambda: list(tmp_path.glob("trigpoint/*"))


def encoded(folder, words=WORDS, depth=0.5, **options):
    return Encoder(str(folder), [depth], workers=1, **options).encode(words)


def test_nothing_is_kept_unless_it_is_asked_for(encoder, kept, monkeypatch):
    monkeypatch.delenv("TRIGPOINT_KEEP_STATES")
    assert len(encoded(encoder).states) == 4 and not kept()


def test_kept_states_are_the_same_and_need_no_arithmetic(encoder, kept, monkeypatch):
    first = encoded(encoder, glances=True)
    monkeypatch.delattr(Encoder, "_fill")
    assert all(map(np.array_equal, first, encoded(encoder, glances=True), strict=True))


def test_any_change_is_encoded_afresh(encoder, kept, tmp_path):
    encoded(folder := shutil.copytree(encoder, tmp_path / "encoder"), precision="float32")
    encoded(folder, Tokens.of([["The", "ferry"], ["leaves", "Yes"]]), precision="float32")
    encoded(folder, depth=1.0, precision="float32")
    encoded(folder, glances=True, precision="float32")
    encoded(folder, precision="bfloat16")
    os.utime(folder / "model.safetensors", (0, 0))
    encoded(folder, precision="float32")
    assert len(kept()) == 6


def test_a_damaged_file_costs_only_time(encoder, kept):
    first = encoded(encoder)
    (path,) = kept()
    path.write_bytes(path.read_bytes()[:-9])
    assert np.array_equal(encoded(encoder).states, first.states)


def test_one_run_fills_half_the_cache_at_most(encoder, kept, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 3_000)
    loaded = Encoder(encoder, [0.5], workers=1)
    for word in "abcd":
        loaded.encode(Tokens.of([[word] * 4]))  # 512 bytes
    assert len(kept()) == 2
