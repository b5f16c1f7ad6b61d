"""A bounded sample of a text of any size, to learn from."""

import logging
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from trigpoint.corpus.parallel import Text
from trigpoint.corpus.provenance import is_corrected
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.progress import track
from trigpoint.formats.inputs import Input

log = logging.getLogger(__name__)


def read_sample(file: Input, size: int, seed: int, is_wanted: Callable[[Sentence], bool]) -> Text:
    """So many wanted sentences, in order. Corrected ones come before all others, wherever they stand."""
    random, kept, total = np.random.default_rng(seed), list[tuple[float, int, Sentence]](), 0
    for text in track(file.read_in_parts(), f"Reading {file.path.name}"):
        wanted = list(enumerate(filter(is_wanted, text.sentences), total))
        kept += [(random.random() - is_corrected(sentence), number, sentence) for number, sentence in wanted]
        kept, total = sorted(kept)[:size], total + len(wanted)
    if total > size:
        log.info("%s: learning from a sample of %d of its %d sentences", file.path, size, total)
    return replace(text, sentences=[sentence for _, _, sentence in sorted(kept, key=lambda item: item[1])])
