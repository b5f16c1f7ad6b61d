"""Working through a treebank: whole if it is small, or else batch by batch in a run that resumes."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from trigpoint.api.settings import tree_format
from trigpoint.api.streaming import Result, Run, resumable
from trigpoint.corpus.brackets import TreeTuple
from trigpoint.corpus.deferred import Deferred
from trigpoint.formats import spool
from trigpoint.formats.lean import format_tuple, read_lean, write_lean
from trigpoint.formats.tree_files import write_tuples


class _Batch(NamedTuple):
    tuples: list[TreeTuple]

    def digest(self) -> str:
        return hashlib.sha256("".join(map(format_tuple, self.tuples)).encode()).hexdigest()


def in_batches(
    work: Callable[[list[TreeTuple]], list[TreeTuple]],
    tuples: Iterator[TreeTuple],
    output: Path | None,
    *settings: object,
) -> Sequence[TreeTuple]:
    """Each batch is large enough to learn its own word alignments. `settings` are all else that `work` depends on."""
    waiting = list(islice(tuples, spool.WHOLE_ROWS + 1))
    if len(waiting) <= spool.WHOLE_ROWS:
        return written(work(waiting), output)

    def batches(rest: Iterator[TreeTuple]) -> Iterator[_Batch]:
        size, ahead = spool.WHOLE_ROWS * 2 // 3, list(islice(rest, spool.WHOLE_ROWS + 1))
        while len(ahead) > spool.WHOLE_ROWS:
            yield _Batch(ahead[:size])
            ahead = [*ahead[size:], *islice(rest, size)]
        yield _Batch(ahead)

    with resumable(output, *settings) as run:
        # All is read once before any work, so that a fault near the end does not come up hours later.
        write_lean(copy := run.scratch("input.lean"), chain(waiting, tuples))
        del waiting
        run.work(batches(read_lean(copy)), None, lambda undone: (as_result(work(batch.tuples)) for batch in undone))
        return gathered(run, output)


def as_result(tuples: Iterable[TreeTuple]) -> Result:
    return Result(["".join(map(format_tuple, tuples))], None)


def gathered(run: Run, output: Path | None) -> Sequence[TreeTuple]:
    if output is None or tree_format(output) != "lean":
        return written(list(chain.from_iterable(map(read_lean, run.paths(0)))), output)
    run.write(0, output)
    return Deferred(lambda: list(read_lean(output)))


def written(tuples: list[TreeTuple], output: Path | None) -> list[TreeTuple]:
    if output:
        write_tuples(output, tuples, tree_format(output), [])
    return tuples
