"""Making a parallel corpus: from corpora that are aligned already."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from trigpoint.api.settings import File
from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import is_stream, require_writable
from trigpoint.formats.inputs import Input, open_corpus
from trigpoint.formats.spool import Corpus, Part
from trigpoint.formats.table import write_table
from trigpoint.text.spelling import folded

log = logging.getLogger(__name__)


def join(inputs: Sequence[str | Input], output: File) -> None:
    """Put parallel texts side by side in one table, or join two bitexts on the language that they share.

    Args:
        inputs: Texts in different languages, each as `LANG=FILE`; or the two sides of one bitext, then of another.
        output: A `.tsv` file. Rows that only one bitext has are kept, with an empty cell.
    """
    files, path = [Input.of(one) for one in inputs], Path(output)
    languages = list(dict.fromkeys(one.language for one in files))
    if not path.name.lower().removesuffix(".gz").endswith(".tsv") and not is_stream(path):
        raise TrigpointError("is to be a table; name it .tsv", path)
    require_writable(path, [one.path for one in files])
    if len(languages) == len(files) > 1:
        with open_corpus(files, path) as corpus:
            rows = (zip(shard.ids, *map(_cells, shard.parts), strict=True) for shard in corpus.shards())
            write_table(path, ["id", *languages], chain.from_iterable(rows))
        return
    if (len(files), len(languages)) != (4, 3) or any(files[n].language == files[n + 1].language for n in (0, 2)):
        raise TrigpointError("expected texts in different languages, or two bitexts, as in de=A en=B en=C nl=D")
    pairs = [sorted(files[n : n + 2], key=lambda one: sum(o.language == one.language for o in files)) for n in (0, 2)]
    with open_corpus(pairs[0][::-1], path) as first, open_corpus(pairs[1][::-1], path) as second:
        _, own, other = np.intersect1d(_keys(first, 0), _keys(second, 1), assume_unique=True, return_indices=True)
        if not len(own):
            raise TrigpointError(f"has no row in common with {pairs[1][1].path}", pairs[0][1].path)
        header = [pairs[0][1].language, pairs[0][0].language, pairs[1][0].language]
        write_table(path, header, _joined(first, second, own, other))
        log.info(
            "%d rows are in both bitexts, %d in the first alone, %d in the second",
            len(own),
            len(first) - len(own),
            len(second) - len(own),
        )


def _cells(part: Part) -> list[str]:
    texts = part.texts if part.reading.plain else [s.comment("text") or s.surface() for s in part.text().sentences]
    remaining = iter(texts)
    return [" ".join(islice(remaining, size)) for size in part.sizes.tolist()]


def _keys(bitext: Corpus, side: int) -> Ints:
    """Equal for the n-th occurrence of the same text in the shared language, however it is spaced or cased."""
    texts = (
        "".join(folded(text).split()) or f"\0{side}" for shard in bitext.shards() for text in _cells(shard.parts[0])
    )
    keys = np.fromiter(
        (int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) for text in texts), np.uint64
    )
    order = np.argsort(keys, kind="stable")
    keys[order] += (np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])).astype(np.uint64)
    return keys


def _joined(first: Corpus, second: Corpus, own: Ints, other: Ints) -> Iterator[Sequence[str]]:
    partners = np.full(len(first), -1)
    partners[own] = other
    for rows in first.shard_rows():
        added = iter(_cells(second.shard(partners[rows][partners[rows] >= 0]).parts[1]))
        for partner, *cells in zip(partners[rows].tolist(), *map(_cells, first.shard(rows).parts), strict=True):
            yield [*cells, next(added) if partner >= 0 else ""]
    for shard in second.shards_of(np.delete(np.arange(len(second)), other)):
        yield from ([shared, "", text] for shared, text in zip(*map(_cells, shard.parts), strict=True))
