"""Projection from joined rows to annotated sentences: all of a small corpus, or one shard of a large one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from trigpoint.alignment.aligner import Aligner
from trigpoint.alignment.storage import described, restored
from trigpoint.corpus.choices import Method
from trigpoint.corpus.links import Links
from trigpoint.corpus.parallel import Side
from trigpoint.corpus.sentence import Row, Sentence
from trigpoint.formats.columns import side_in
from trigpoint.formats.spool import Shard
from trigpoint.formats.stored import Arrays, prefixed, unprefixed
from trigpoint.models.pipelines import Parse, named_parser
from trigpoint.projection import raw
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.layers import with_projected_spans, with_raw_arguments
from trigpoint.projection.plausibility import UsualTags, head_links
from trigpoint.projection.source_features import with_source_features
from trigpoint.projection.sources import Source
from trigpoint.projection.summary import Findings, confirmed_shares
from trigpoint.projection.surroundings import Surroundings
from trigpoint.projection.target import finished, prepared_target
from trigpoint.text.rows import prepared_side
lazy from trigpoint.projection.learning import Learner
lazy from trigpoint.projection.voting import Voting

if TYPE_CHECKING:
    from trigpoint.models.encoder import Encoder
    from trigpoint.models.parser import Parser

_VAST_ROWS = 100_000


def is_vast(rows: int) -> bool:
    """Whether annotating so many rows takes longer than learning does."""
    return rows > _VAST_ROWS


@dataclass(frozen=True)
class Recipe:
    """What the user asked for. The inputs are the target, the sources, and then the texts of some sources."""

    method: Method
    agree: int | None
    languages: list[str]  # of the sources
    texts: Mapping[int, int]  # the input that has a source's text
    parsers: Mapping[int, str]
    tables: Mapping[str, Mapping[str, str]]
    corrections: list[Sentence]
    presplit: bool
    source_features: bool


class Material(NamedTuple):
    target: Side
    sources: list[Source]
    losses: list[Counter[str]]


@dataclass
class Learned:
    aligner: Aligner
    parser: Parser | None = None
    weights: list[float] = field(default_factory=list)  # of the sources, for the parser
    confirmed: list[float | None] = field(default_factory=list)

    def described(self) -> tuple[dict[str, Any], Arrays]:
        aligner, arrays = described(self.aligner)
        parser, more = self.parser.described() if self.parser else (None, {})
        description = {"aligner": aligner, "parser": parser, "weights": self.weights, "confirmed": self.confirmed}
        return description, prefixed("aligner", arrays) | prefixed("parser", more)

    @classmethod
    def restored(cls, saved: dict[str, Any], arrays: Arrays) -> Self:
        learned = cls(
            restored(saved["aligner"], unprefixed("aligner", arrays)), None, saved["weights"], saved["confirmed"]
        )
        if saved["parser"]:
            from trigpoint.models.parser import Parser

            learned.parser = Parser.restored(saved["parser"], unprefixed("parser", arrays))
        return learned


class Projector:
    def __init__(self, recipe: Recipe, workers: int, sources: Sequence[Source] = ()) -> None:
        """Unless they are given, the first rows that are read settle what kind of source each is."""
        self.recipe, self.workers, self.sources = recipe, workers, list(sources)
        self._parsers = {n: named_parser(name, recipe.languages[n], workers) for n, name in recipe.parsers.items()}

    @property
    def learns(self) -> bool:
        return self.recipe.method == "learn" and any(source.teaches for source in self.sources)

    def read(self, shard: Shard) -> Material:
        recipe, sides = self.recipe, [side_in(part, shard.ids) for part in shard.parts]
        own = sides[1 : len(recipe.languages) + 1]
        for number, parse in self._parsers.items():
            own[number] = _parsed(prepared_side(own[number], split=not recipe.presplit), parse)
        if not self.sources:
            self.sources = [Source.of(side, recipe.tables.get(side.text.language)).without_rows() for side in own]
        sources = [replace(source, side=side) for source, side in zip(self.sources, own, strict=True)]
        losses = [Counter[str]() for _ in sources]
        for number, place in recipe.texts.items():
            sources[number] = sources[number].on_tokens_of(sides[place], losses[number])
        target = prepared_target(sides[0], recipe.corrections, split=self.learns and not recipe.presplit)
        return Material(target, sources, losses)

    def gather(
        self, material: Material, supplied: Mapping[int, Links], aligner: Aligner, encoder: Encoder | None
    ) -> Evidence:
        return Evidence.gather(
            material.target, material.sources, supplied, aligner, encoder, learns=self.learns, workers=self.workers
        )

    def learn(self, evidence: Evidence, aligner: Aligner, rows: int) -> Learned:
        """The `evidence` may be a sample of a corpus with so many `rows`."""
        if not self.learns:
            return Learned(aligner, confirmed=confirmed_shares(evidence))

        learner = Learner(evidence, self.recipe.corrections, self.workers, aligner.seed, hurried=is_vast(rows))
        learner.learn()
        return Learned(aligner, learner.parser, learner.weights, confirmed_shares(evidence))

    def project(self, material: Material, evidence: Evidence, learned: Learned) -> tuple[list[Sentence], Findings]:
        rows = self._with_syntax(evidence, learned)
        if any(source.has_spans for source in self.sources):
            rows = with_projected_spans(rows, evidence)
        if self.recipe.source_features:
            rows = [with_source_features(own, evidence, row) for row, own in enumerate(rows)]
        written = Counter[str]()
        sentences = list(finished(evidence.target.rows, rows, written))
        return sentences, Findings.of(evidence, material.losses, written)

    def _with_syntax(self, evidence: Evidence, learned: Learned) -> Sequence[Row]:
        rows, is_consensus = evidence.target.rows, self.recipe.method == "consensus"
        if learned.parser:
            return Voting(evidence, learned.parser, learned.weights, self.workers).annotate()
        if not (voters := sum(source.has_syntax for source in self.sources)):
            return rows
        usual = UsualTags.of(evidence)
        ballots = list(head_links(evidence, usual, hard=is_consensus).ballots().values())
        if is_consensus:
            return with_raw_arguments(rows, raw.consensus(ballots, self.recipe.agree or voters))
        return with_raw_arguments(rows, raw.vote(ballots, Surroundings.of(evidence.tokens[0], usual).fit))


def _parsed(side: Side, parse: Parse) -> Side:
    sentences = parse(list(chain(*side.rows)))
    remaining = iter(sentences)
    rows = [tuple(islice(remaining, len(row))) for row in side.rows]
    return Side(replace(side.text, sentences=sentences, plain=False), side.ids, rows)
