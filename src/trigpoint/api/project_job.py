"""Running a projection: in memory, or by learning from a sample and then working through shards."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from trigpoint.alignment.aligner import Aligner, Alignment
from trigpoint.alignment.slips import report_slips, slips_of_shards
from trigpoint.alignment.statistical import LEARNED_ROWS
from trigpoint.api.streaming import Result, Stored, resumable
from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.choices import Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import Links
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.conllu import format_sentence
from trigpoint.formats.files import report_losses, write_chunks
from trigpoint.formats.fingerprints import model_fingerprint
from trigpoint.formats.inputs import Input, write_sentences
from trigpoint.formats.pharaoh import format_pharaoh
from trigpoint.formats.spool import Corpus, Shard
from trigpoint.formats.words import tokens_in
from trigpoint.models.states import ALIGNMENT_DEPTH, SYNTAX_DEPTHS, States, load_encoder, reopen_encoder
from trigpoint.projection.evidence import LEARNING_ROWS, Evidence, aligned_texts
from trigpoint.projection.projector import Learned, Material, Projector, Recipe, is_vast
from trigpoint.projection.sources import Source
from trigpoint.projection.summary import SAMPLED_ROWS, Findings, Summary, added_up
from trigpoint.projection.target import KEPT_TREES

if TYPE_CHECKING:
    from trigpoint.models.encoder import Encoder

log = logging.getLogger(__name__)

_LEAST_SAVED = 0.1  # a link's probability


@dataclass(frozen=True)
class Job:
    projector: Projector
    target: Input
    encoder: str | None
    saves_model: bool
    seed: int

    def in_memory(
        self, corpus: Corpus, output: Path | None, kind: Format, beside: list[Path]
    ) -> tuple[Sequence[Sentence], Learned, list[Findings]]:
        material, aligner = self.projector.read(corpus.shard()), self._aligner(corpus)
        self._check_sources()
        evidence = self.projector.gather(material, corpus.links, aligner, self._encoder(aligner))
        learned = self.projector.learn(evidence, aligner, len(corpus))
        sentences, findings = self.projector.project(material, evidence, learned)
        if output:
            write_sentences(output, sentences, kind)
        for path, text in zip(beside, _side_files(evidence, self.projector.recipe) if beside else [], strict=True):
            write_chunks(path, [text])
        return sentences, learned, [findings]

    def in_shards(
        self,
        corpus: Corpus,
        output: Path | None,
        kind: Format,
        beside: list[Path],
        pretokenized: bool,
        scheduler: str | None,
    ) -> tuple[Sequence[Sentence], Learned, list[Findings]]:
        projector, recipe = self.projector, self.projector.recipe
        aligned_rows = corpus.sample(LEARNED_ROWS, self.seed)
        sample = corpus.shard(corpus.sample(LEARNING_ROWS if recipe.method == "learn" else SAMPLED_ROWS, self.seed))
        material = projector.read(sample)
        self._check_sources()
        models = [model_fingerprint(name) for name in (self.encoder, *recipe.parsers.values())]
        seen = corpus.digests(aligned_rows, projector.workers)
        options = recipe, self.target.language, pretokenized, bool(beside), self.seed
        with resumable(output, *options, models, seen, is_vast(len(corpus))) as run:
            stored = run.learned(partial(self._learn, corpus, aligned_rows, material, sample.links))
            del material, sample
            build = partial(_Worker, recipe, projector.sources, stored, bool(beside))
            findings = [Findings(**notes) for notes in run.work_through(corpus, build, projector.workers, scheduler)]
            for part, path in enumerate(beside, 1):
                run.write(part, path)
            return run.sentences(output, kind), Learned.restored(*stored), findings

    def summary(self, findings: list[Findings], learned: Learned) -> Summary:
        """Also reports what went amiss."""
        starts = np.cumsum([0, *(own.rows["all"] for own in findings)]).tolist()
        for number, source in enumerate(self.projector.sources):
            slips = slips_of_shards(zip(starts, (own.slips[number] for own in findings), strict=False))
            report_slips(slips, self.target.path, source.side.text.path)
            report_losses(source.side.text.path, added_up(own.losses[number] for own in findings))
        summary = Summary.of(findings, self.projector.sources, learned.confirmed, learned.weights)
        if summary.counts.pop(KEPT_TREES, None) == summary.counts["sentences"]:
            log.warning(
                "%s has a tree for every sentence, and they are all kept; give its bare words to project",
                self.target.path,
            )
        return summary

    def _learn(self, corpus: Corpus, aligned_rows: Ints, material: Material, links: Mapping[int, Links]) -> Stored:
        """The aligner needs only words, so it learns from many more rows than the parser."""
        projector, recipe, aligner = self.projector, self.projector.recipe, self._aligner(corpus)
        encoder = self._encoder(aligner)
        if len(aligner.languages) > 1:
            words = tokens_in(corpus.shards_of(aligned_rows), projector.workers)
            texts = [words[recipe.texts.get(n - 1, n)] for n in aligned_texts(len(recipe.languages), links)]
            Alignment(aligner, texts, [States(encoder, text) for text in texts if encoder], projector.workers)
        return projector.learn(projector.gather(material, links, aligner, encoder), aligner, len(corpus)).described()

    def _aligner(self, corpus: Corpus) -> Aligner:
        languages = [self.target.language, *self.projector.recipe.languages]
        return Aligner([languages[n] for n in aligned_texts(len(languages) - 1, corpus.links)], self.seed)

    def _encoder(self, aligner: Aligner) -> Encoder | None:
        if self.projector.learns:
            return load_encoder(self.encoder, SYNTAX_DEPTHS, self.projector.workers, glances=True)
        return load_encoder(self.encoder if aligner.languages[1:] else None, (ALIGNMENT_DEPTH,), self.projector.workers)

    def _check_sources(self) -> None:
        if self.projector.recipe.method == "learn" and not self.projector.learns:
            if self.saves_model:
                raise TrigpointError("no source has Universal Dependencies trees, so there is no parser to save")
            if any(source.has_syntax for source in self.projector.sources):
                log.warning("No source has Universal Dependencies trees, so only arguments are projected, by vote")


class _Worker:
    """The encoder reads only the target here, for the parser: the aligner has learned from it already."""

    def __init__(self, recipe: Recipe, sources: Sequence[Source], learned: Stored, saves_links: bool) -> None:
        self._projector, self._learned = Projector(recipe, 1, sources), Learned.restored(*learned)
        parser = self._learned.parser
        self._encoder = parser and reopen_encoder(parser.encoder, None, parser.state_size, 1, parser.attention_heads)
        self._saves_links = saves_links

    def __call__(self, shard: Shard) -> Result:
        material = self._projector.read(shard)
        evidence = self._projector.gather(material, shard.links, self._learned.aligner, None)
        if self._encoder:
            evidence = replace(evidence, states=[States(self._encoder, evidence.tokens[0])])
        sentences, findings = self._projector.project(material, evidence, self._learned)
        extras = _side_files(evidence, self._projector.recipe) if self._saves_links else []
        return Result(["".join(map(format_sentence, sentences)), *extras], asdict(findings))


def _side_files(evidence: Evidence, recipe: Recipe) -> list[str]:
    """Each source's links to the rows that are written, and then the sources that were parsed on the way."""
    rows = np.flatnonzero(evidence.tokens[0].lengths)
    links = (own.keep(own.probability >= _LEAST_SAVED).select(rows).transposed() for own in evidence.links)
    parsed = (chain(*(evidence.sources[number].side.rows[row] for row in rows.tolist())) for number in recipe.parsers)
    return [*(format_pharaoh(own, scores=True) for own in links), *("".join(map(format_sentence, s)) for s in parsed)]
