"""Everything that projection works from: the target, the sources, and the links between them."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from trigpoint.alignment.aligner import Aligner, Alignment
from trigpoint.alignment.similarity import LEAST_TRUST, probe
from trigpoint.alignment.slips import Slip
from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.links import Links
from trigpoint.corpus.parallel import Side
from trigpoint.corpus.tokens import Tokens
from trigpoint.models.states import States
from trigpoint.projection.raw import Ballot
from trigpoint.projection.sources import Source

if TYPE_CHECKING:
    from trigpoint.models.encoder import Encoder

log = logging.getLogger(__name__)

LEARNING_ROWS = 12_000


def aligned_texts(sources: int, supplied: Collection[int]) -> list[int]:
    """The target, which is text 0, and the sources that have no links yet."""
    return [0, *(number + 1 for number in range(sources) if number not in supplied)]


@dataclass(frozen=True)
class Evidence:
    """`tokens` and `states` have the target first, then the sources."""

    target: Side
    sources: Sequence[Source]
    tokens: list[Tokens]
    links: list[Links]  # from the target to each source
    states: list[States]  # none where there is no encoder, or it does not know the target language
    learning_rows: Ints
    supplied: Collection[int]  # the sources whose links are the user's own
    slips: list[list[Slip]]  # against each source

    @classmethod
    def gather(
        cls,
        target: Side,
        sources: Sequence[Source],
        supplied: Mapping[int, Links],
        aligner: Aligner,
        encoder: Encoder | None,
        *,
        learns: bool,
        workers: int,
    ) -> Self:
        """`supplied` has links from the target to some sources. The aligner is for the target and the others."""
        tokens = [target.tokens(), *(source.side.columns.form for source in sources)]
        order = np.random.default_rng(aligner.seed).permutation(len(target.rows))
        learning_rows = order[tokens[0].lengths[order] > 0][:LEARNING_ROWS]
        kept = set(learning_rows.tolist() if learns else ())
        states = [States(encoder, text, kept) for text in tokens] if encoder else []
        trust = probe(states, [(0, n) for n in range(1, len(states))], order)[1] if states else {}
        if states and max(trust.values(), default=0) < LEAST_TRUST:
            log.info("The encoder cannot match %s with any source, so it is not used", target.text.language)
            states = []
        links, slips = dict(supplied), [list[Slip]() for _ in sources]
        if len(aligned := aligned_texts(len(sources), supplied)) > 1:
            alignment = Alignment(
                aligner, [tokens[n] for n in aligned], [states[n] for n in aligned if states], workers
            )
            found = alignment.soft_links([pair for pair in alignment.pairs if pair[0] == 0])
            for place, n in enumerate(aligned[1:], 1):
                links[n - 1], slips[n - 1] = found[0, place], alignment.slips[0, place]
        by_source = [links[n] for n in range(len(sources))]
        return cls(target, sources, tokens, by_source, states, learning_rows, set(supplied), slips)

    def matrix(self, source: int, row: int) -> Floats:
        """The links of a row: [target words, source words]."""
        own, other = self.tokens[0].offsets, self.tokens[source + 1].offsets
        return self.links[source].matrix(row, own[row + 1] - own[row], other[row + 1] - other[row])

    def ballots(self) -> dict[int, Ballot]:
        """From each source that has syntax."""
        return {n: source.ballot(self.links[n]) for n, source in enumerate(self.sources) if source.has_syntax}
