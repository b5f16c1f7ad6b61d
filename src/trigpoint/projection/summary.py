"""How far to trust a projection, from what can be measured without a reference."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from trigpoint.alignment.slips import Slip, slipped_rows
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.raw import consensus
from trigpoint.projection.sources import Source
from trigpoint.scores.counts import percent

SAMPLED_ROWS = 2_000
_WEAKEST_ROWS = 5
_SHORTEST_JUDGED = 5  # words


class SourceSummary(NamedTuple):
    language: str
    scheme: str
    analysed_rows: int
    linked: float | None  # percent of target words
    confirmed: float | None  # percent of its projected arguments that another source projects too
    weight: float | None  # of its votes, where that was learned


@dataclass
class Findings:
    """What is noted while some rows are projected. It is plain data, and adds up over shards."""

    rows: dict[str, int]
    sources: list[dict[str, int]]
    weakest: list[tuple[float, str]]  # links for each word, and the row's id
    slips: list[list[Slip]]  # against each source
    losses: list[dict[str, int]]  # of each source
    written: dict[str, int]

    @classmethod
    def of(cls, evidence: Evidence, losses: Sequence[Counter[str]], written: Counter[str]) -> Self:
        words, lengths = evidence.tokens[0], evidence.tokens[0].lengths
        is_linked = np.zeros((len(evidence.sources), len(words.ids)), bool)
        for own, links in zip(is_linked, evidence.links, strict=True):
            own[(words.offsets[links.row] + links.first)[links.probability >= 0.5]] = True
        by_row = np.diff(np.concatenate([[0], np.cumsum(is_linked.sum(0))])[words.offsets]) / np.maximum(lengths, 1)
        judged = np.flatnonzero(lengths >= _SHORTEST_JUDGED)
        weakest = judged[np.argsort(by_row[judged], kind="stable")[:_WEAKEST_ROWS]]
        rows = {
            "all": len(words),
            "empty": int((lengths == 0).sum()),
            "slipped": int(slipped_rows(list(chain(*evidence.slips)), len(words)).sum()),
            "words": len(words.ids),
            "linked": int(is_linked.any(0).sum()),
        }
        sources = [
            {"analysed": source.annotated_rows, "linked": int(own.sum())}
            for source, own in zip(evidence.sources, is_linked, strict=True)
        ]
        ids = [(float(by_row[row]), evidence.target.ids[row]) for row in weakest]
        return cls(rows, sources, ids, evidence.slips, list(map(dict, losses)), dict(written))


@dataclass
class Summary:
    rows: int
    empty_rows: int
    slipped_rows: int
    coverage: float | None  # percent of target words with a link to some source
    sources: list[SourceSummary]
    weakest_rows: list[str]  # ids of the rows with the fewest links
    counts: Counter[str]  # of what was written

    @classmethod
    def of(
        cls,
        shards: Sequence[Findings],
        sources: Sequence[Source],
        confirmed: Sequence[float | None],
        weights: Sequence[float],
    ) -> Self:
        rows, own = added_up(shard.rows for shard in shards), []
        for number, source in enumerate(sources):
            counts = added_up(shard.sources[number] for shard in shards)
            scheme, linked = (
                source.scheme.name if source.has_syntax else "spans",
                percent(counts["linked"], rows["words"]),
            )
            weight = weights[number] if weights else None
            own.append(SourceSummary(source.language, scheme, counts["analysed"], linked, confirmed[number], weight))
        weakest = sorted(chain(*(shard.weakest for shard in shards)), key=lambda row: row[0])[:_WEAKEST_ROWS]
        coverage, written = percent(rows["linked"], rows["words"]), added_up(shard.written for shard in shards)
        return cls(rows["all"], rows["empty"], rows["slipped"], coverage, own, [row for _, row in weakest], written)

    def __str__(self) -> str:
        written = ", ".join(f"{count:,} {name}" for name, count in self.counts.items() if count)
        lines = [f"{self.rows:,} rows: {written or 'nothing to write'}"]
        lines += [
            f"{count:,} rows {what}"
            for count, what in ((self.empty_rows, "are empty and left out"), (self.slipped_rows, "had slipped"))
            if count
        ]
        lines.append(f"Coverage: {self.coverage or 0:.0f}% of the target's words are linked to a source")
        for source in self.sources:
            facts = [f"{source.analysed_rows:,} rows analysed", f"{source.linked or 0:.0f}% of words linked"]
            facts += (
                []
                if source.confirmed is None
                else [f"{source.confirmed:.0f}% of its arguments confirmed by another source"]
            )
            facts += [] if source.weight is None else [f"weight {source.weight:.2f}"]
            lines.append(f"  {source.language} ({source.scheme}): {', '.join(facts)}")
        return "\n".join(lines + [f"Weakest rows: {', '.join(self.weakest_rows)}"] * bool(self.weakest_rows))


def added_up(parts: Iterable[Mapping[str, int]]) -> Counter[str]:
    return sum(map(Counter, parts), Counter())


def confirmed_shares(evidence: Evidence) -> list[float | None]:
    """Of each source's arguments in a sample of the rows that another source votes on too."""
    ballots, rows = evidence.ballots(), evidence.learning_rows[:SAMPLED_ROWS]
    rows = rows[sum((ballot.is_cast[rows] for ballot in ballots.values()), np.zeros(len(rows))) > 1]
    alone = {number: consensus([ballot], 1).pairs.select(rows).keys for number, ballot in ballots.items()}
    shares: list[float | None] = [None] * len(evidence.sources)
    for number, own in alone.items():
        others = [keys for other, keys in alone.items() if other != number]
        shares[number] = percent(int(np.isin(own, np.concatenate([own[:0], *others])).sum()), len(own))
    return shares
