"""Running a word alignment: in memory, or by learning from a sample and then working through shards."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from trigpoint.alignment.aligner import Aligner, Alignment
from trigpoint.alignment.refiner import LEAST_GOLD_ROWS
from trigpoint.alignment.slips import Slip, slips_of_shards
from trigpoint.alignment.statistical import LEARNED_ROWS
from trigpoint.alignment.storage import described, restored
from trigpoint.api.streaming import Result, Stored, resumable
from trigpoint.corpus.choices import Format, Symmetrisation
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.formats.files import write_chunks
from trigpoint.formats.link_files import read_links, read_links_between, write_links
from trigpoint.formats.pharaoh import format_pharaoh
from trigpoint.formats.plain import format_words
from trigpoint.formats.spool import Corpus, Shard
from trigpoint.formats.words import tokens_in
from trigpoint.models.states import ALIGNMENT_DEPTH, States, load_encoder


class Notes(NamedTuple):
    empty: int  # rows
    slips: list[Slip]

    @classmethod
    def of(cls, alignment: Alignment) -> Notes:
        first, second = alignment.texts[:2]
        return cls(int(((first.lengths == 0) | (second.lengths == 0)).sum()), alignment.slips[0, 1])


@dataclass
class Job:
    aligner: Aligner
    symmetrize: Symmetrisation
    scores: bool
    gold: tuple[Path, int] | None  # a file and its base
    token_files: Mapping[int, Path]
    workers: int

    def in_memory(self, corpus: Corpus, output: Path | None, kind: Format) -> tuple[Links | None, Notes]:
        texts = tokens_in(corpus.shards(), self.workers)
        gold = self._gold(texts)
        alignment = self._alignment(texts)
        if gold:
            alignment.learn_from(gold)
        links = alignment.links(self.symmetrize)
        if output is None:
            return Links.concatenate(list(links)), Notes.of(alignment)
        write_links(
            output, links, kind, lambda rows: [text.select(rows) for text in texts[:2]], scores=self.scores, marks=False
        )
        for number, path in self.token_files.items():
            write_chunks(path, _lines(texts[number]))
        return None, Notes.of(alignment)

    def in_shards(
        self, corpus: Corpus, output: Path | None, kind: Format, settings: object, scheduler: str | None
    ) -> tuple[Links | None, Notes]:
        rows = corpus.sample(LEARNED_ROWS, self.aligner.seed)
        gold_rows = np.arange(min(len(read_links(self.gold[0], base=self.gold[1])), len(corpus)) if self.gold else 0)
        gold_texts = tokens_in(corpus.shards_of(gold_rows))
        gold, scores = self._gold(gold_texts), self.scores or output is None

        def learn() -> Stored:
            if not self.aligner.models:
                self._alignment(tokens_in(corpus.shards_of(rows), self.workers))
            if gold:
                Alignment(self.aligner, gold_texts, [], self.workers).learn_from(gold)
            return described(self.aligner)

        seen = corpus.digests(np.union1d(rows, gold_rows), self.workers)
        options = (
            self.aligner.languages,
            self.aligner.seed,
            self.symmetrize,
            scores,
            gold and format_pharaoh(gold, marks=True),
        )
        with resumable(output, settings, options, seen) as run:
            stored = run.learned(learn)
            self.aligner = restored(*stored)
            build = partial(_Worker, stored, self.symmetrize, scores, list(self.token_files))
            notes = [Notes(*own) for own in run.work_through(corpus, build, self.workers, scheduler)]
            starts = (int(own[0]) for own in corpus.shard_rows())
            whole = Notes(
                sum(own.empty for own in notes), slips_of_shards(zip(starts, (own.slips for own in notes), strict=True))
            )
            links = (read_links(path, "pharaoh") for path in run.paths(0))
            if output is None:
                return Links.concatenate(list(links)), whole
            for part, path in enumerate(self.token_files.values(), 1):
                run.write(part, path)
            if kind == "pharaoh":
                run.write(0, output)
            else:
                write_links(
                    output, links, kind, lambda rows: tokens_in([corpus.shard(rows)]), scores=scores, marks=False
                )
        return None, whole

    def _alignment(self, texts: list[Tokens]) -> Alignment:
        encoder = load_encoder(self.aligner.encoder, (ALIGNMENT_DEPTH,), self.workers)
        return Alignment(self.aligner, texts, [States(encoder, text) for text in texts if encoder], self.workers)

    def _gold(self, texts: list[Tokens]) -> Links | None:
        if not self.gold:
            return None
        links = read_links_between(self.gold[0], texts[0], texts[1], base=self.gold[1], partial=True)
        if (rows := np.count_nonzero(np.diff(links.offsets))) < LEAST_GOLD_ROWS:
            raise TrigpointError(f"has links for {rows} rows; learning needs {LEAST_GOLD_ROWS} at least", self.gold[0])
        return links


class _Worker:
    def __init__(self, aligner: Stored, symmetrize: Symmetrisation, scores: bool, tokenised: Collection[int]) -> None:
        self._aligner, self._symmetrize, self._scores, self._tokenised = (
            restored(*aligner),
            symmetrize,
            scores,
            tokenised,
        )

    def __call__(self, shard: Shard) -> Result:
        alignment = Alignment(self._aligner, tokens_in([shard]), [], 1)
        links = "".join(format_pharaoh(own, scores=self._scores) for own in alignment.links(self._symmetrize))
        return Result([links, *("".join(_lines(alignment.texts[n])) for n in self._tokenised)], Notes.of(alignment))


def _lines(text: Tokens) -> Iterator[str]:
    return (format_words(text.words(row)) for row in range(len(text)))
