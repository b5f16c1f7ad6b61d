"""Everything that projection works from: the target, the sources, and the links between them."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from trigpoint.alignment.aligner import Aligner, Alignment
from trigpoint.alignment.similarity import probe
from trigpoint.alignment.slips import report_slips
from trigpoint.corpus.arrays import Floats, Ints
from trigpoint.corpus.links import Links
from trigpoint.corpus.parallel import Side
from trigpoint.corpus.tokens import Tokens
from trigpoint.formats.link_files import read_links_between
from trigpoint.models.states import States
from trigpoint.projection.raw import Ballot
from trigpoint.projection.sources import Source

if TYPE_CHECKING:
    from trigpoint.models.encoder import Encoder

log = logging.getLogger(__name__)

LEARNING_ROWS = 12_000
_LEAST_TRUST = 0.5  # below it, source trees teach a parser too little about the target through the encoder


@dataclass(frozen=True)
class Evidence:
    """`tokens` and `states` have the target first, then the sources."""

    target: Side
    sources: Sequence[Source]
    tokens: list[Tokens]
    links: list[Links]  # from the target to each source
    states: list[States]  # none where there is no encoder, or it does not know the target language
    learning_rows: Ints
    slipped_rows: int
    supplied: frozenset[int] = frozenset()  # the sources whose links are the user's own

    @classmethod
    def gather(
        cls,
        target: Side,
        sources: Sequence[Source],
        link_files: Mapping[int, tuple[Path, int]],
        encoder: "Encoder | None",
        *,
        learns: bool,
        workers: int,
        seed: int,
    ) -> Self:
        """`link_files` has, for some sources, a file of links from that source to the target, and its base."""
        sides = [target, *(source.side for source in sources)]
        tokens = [side.tokens() for side in sides]
        links = {
            n: read_links_between(path, tokens[n + 1], tokens[0], base=base).transposed()
            for n, (path, base) in link_files.items()
        }
        order = np.random.default_rng(seed).permutation(len(target.rows))
        learning_rows = order[tokens[0].lengths[order] > 0][:LEARNING_ROWS]
        kept = set(learning_rows.tolist() if learns else ())
        states = [States(encoder, text, kept) for text in tokens] if encoder else []
        trust = probe(states, [(0, n) for n in range(1, len(states))], order)[1] if states else {}
        if states and max(trust.values(), default=0) < _LEAST_TRUST:
            log.info("The encoder cannot match %s with any source, so it is not used", target.text.language)
            states = []
        aligned = [0, *(n + 1 for n in range(len(sources)) if n not in links)]
        slipped = np.zeros(len(order), bool)
        if len(aligned) > 1:
            aligner = Aligner([sides[n].text.language for n in aligned], seed)
            alignment = Alignment(
                aligner, [tokens[n] for n in aligned], [states[n] for n in aligned if states], workers
            )
            found = alignment.soft_links([pair for pair in alignment.pairs if pair[0] == 0])
            for place, n in enumerate(aligned[1:], 1):
                links[n - 1] = found[0, place]
                report_slips(alignment.slips[0, place], target.text.path, sides[n].text.path)
                slipped |= alignment.slipped[0, place]
        return cls(
            target,
            sources,
            tokens,
            [links[n] for n in range(len(sources))],
            states,
            learning_rows,
            int(slipped.sum()),
            frozenset(link_files),
        )

    def of_sources(self, chosen: Sequence[int]) -> Self:
        """For raw projection from only some of the sources."""
        sources, links = [self.sources[n] for n in chosen], [self.links[n] for n in chosen]
        return replace(
            self, sources=sources, links=links, tokens=[self.tokens[0], *(self.tokens[n + 1] for n in chosen)]
        )

    def matrix(self, source: int, row: int) -> Floats:
        """The links of a row: [target words, source words]."""
        own, other = self.tokens[0].offsets, self.tokens[source + 1].offsets
        return self.links[source].matrix(row, own[row + 1] - own[row], other[row + 1] - other[row])

    def argument_ballots(self, row: int) -> dict[int, Ballot]:
        """From each source that has analysed the row, and is linked to it."""
        found = {n: source.arguments(row) for n, source in enumerate(self.sources) if source.has_syntax}
        is_linked = [links.offsets[row + 1] > links.offsets[row] for links in self.links]
        return {n: (own, self.matrix(n, row)) for n, own in found.items() if own and is_linked[n]}
