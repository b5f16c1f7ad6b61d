"""Projection."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from trigpoint.api.settings import ArgumentTables, File, argument_tables, require_seed, sentence_format
from trigpoint.corpus.arguments import marked_arguments, marked_unsure
from trigpoint.corpus.choices import DEFAULT_ENCODER, Format, Method, require_choice
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Row, Side, Text, join
from trigpoint.corpus.provenance import checked, is_corrected, stamped, users_part
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.progress import track
from trigpoint.execution.shards import worker_count
from trigpoint.formats.files import require_writable
from trigpoint.formats.inputs import Input, write_sentences
from trigpoint.formats.stored import require_replaceable
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.states import ALIGNMENT_DEPTH, SYNTAX_DEPTHS, load_encoder
from trigpoint.projection import raw
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.layers import with_projected_spans, with_raw_arguments
from trigpoint.projection.sources import Source
from trigpoint.projection.summary import Summary
from trigpoint.text.rows import prepared

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Projection:
    sentences: list[Sentence]
    summary: Summary


def project(
    sources: Sequence[str | Input],
    target: str | Input,
    output: File | None = None,
    *,
    method: Method = "learn",
    agree: int | None = None,
    links: Sequence[str | Input] = (),
    links_base: int = 0,
    corrected: File | None = None,
    argument_table: File | ArgumentTables | None = None,
    pretokenized: bool = False,
    presplit: bool = False,
    encoder: str | None = DEFAULT_ENCODER,
    save_model: File | None = None,
    output_format: Format | None = None,
    workers: int | None = None,
    seed: int = 0,
) -> Projection:
    """Annotate a target text from analysed translations of it.

    Args:
        sources: The analysed translations, each as `LANG=FILE`.
        target: The text to annotate, as `LANG=FILE`. Annotation that it already has is kept.
        output: Where to write the annotated target.
        method: `learn` gives tags, trees and arguments; `vote` and `consensus` give arguments only.
        agree: For `consensus`, how many sources must agree; by default, all.
        links: Your own links from a source to the target, each as the source's `LANG=FILE`.
        links_base: 1 if those are Pharaoh files that count from 1.
        corrected: CoNLL-U with corrected target sentences. They are learned from, and replace equal target sentences.
        argument_table: A TOML file that says, for some sources, which relations are arguments.
        pretokenized: Split plain text at ASCII spaces only.
        presplit: Never split a line of plain text into sentences.
        encoder: A Hugging Face name or a local folder, or `none` to use nothing pretrained.
        save_model: Save a parser that needs no translations in this folder.
        output_format: The output's format, if its name does not tell.
        workers: Threads; by default, one for each core.
        seed: Chooses samples and initial weights.
    """
    require_choice(method, Method)
    require_seed(seed)
    files, threads = [Input.of(one) for one in (target, *sources)], worker_count(workers)
    _check_options(files, method, agree, save_model)
    link_files = _link_files([Input.of(one) for one in links], files, links_base, pretokenized=pretokenized)
    if output:
        kind = sentence_format(Path(output), output_format)
        others = [*(path for path, _ in link_files.values()), *([Path(corrected)] if corrected else [])]
        require_writable(Path(output), [*(one.path for one in files), *others])
    tables = argument_tables(argument_table, [one.language for one in files[1:]])
    target_side, *sides = join([one.read(pretokenized=pretokenized) for one in files])
    analysed = [Source.of(side, tables.get(side.text.language)) for side in sides]
    corrections = Input(files[0].language, Path(corrected), "conllu").read() if corrected else None
    learns = method == "learn" and _can_learn(analysed, save_model)
    target_side = _prepared(target_side, corrections, split=learns and not presplit)
    needs_encoder = learns or len(link_files) < len(sides)
    loaded = load_encoder(
        encoder_name(encoder) if needs_encoder else None, SYNTAX_DEPTHS if learns else (ALIGNMENT_DEPTH,), threads
    )
    evidence = Evidence.gather(target_side, analysed, link_files, loaded, learns=learns, workers=threads, seed=seed)
    rows, weights = target_side.rows, None
    if learns:
        from trigpoint.projection.learning import Learner

        learner = Learner(evidence, corrections, threads, seed)
        learner.learn()
        rows, weights = learner.annotate(), learner.weights
    elif voters := sum(source.has_syntax for source in analysed):
        decide = partial(raw.consensus, needed=agree or voters) if method == "consensus" else raw.vote
        rows = [
            with_raw_arguments(own, evidence, row, decide)
            for row, own in enumerate(track(rows, "Projecting", len(rows)))
        ]
    if any(source.has_spans for source in analysed):
        rows = [with_projected_spans(own, evidence, row) for row, own in enumerate(rows)]
    summary = Summary.of(evidence, weights)
    sentences = list(_finished(target_side.rows, rows, summary.counts))
    if output:
        write_sentences(Path(output), sentences, kind)
    if save_model:
        learner.parser.save(Path(save_model))
    return Projection(sentences, summary)


def _check_options(files: list[Input], method: Method, agree: int | None, save_model: File | None) -> None:
    if len(files) < 2:
        raise TrigpointError("projection needs one source at least, as LANG=FILE")
    if agree is not None and (method != "consensus" or not 1 <= agree < len(files)):
        raise TrigpointError(f"--agree goes with --method consensus, and must be from 1 to {len(files) - 1} here")
    if save_model:
        if method != "learn":
            raise TrigpointError(f"--method {method} learns no model to save; use --method learn")
        require_replaceable(Path(save_model))


def _link_files(
    links: list[Input], files: list[Input], base: int, *, pretokenized: bool
) -> Mapping[int, tuple[Path, int]]:
    languages = [one.language for one in files[1:]]
    for one in links:
        if files[0].kind == "text" and not pretokenized:
            raise TrigpointError("links count tokens, so the target must be CoNLL-U or --pretokenized", one.path)
        if languages.count(one.language) != 1 or [other.language for other in links].count(one.language) != 1:
            raise TrigpointError(f"these links need exactly one source called {one.language}, to themselves", one.path)
    return {languages.index(one.language): (one.path, base) for one in links}


def _can_learn(sources: list[Source], save_model: File | None) -> bool:
    if any(source.teaches for source in sources):
        return True
    if save_model:
        raise TrigpointError("no source has Universal Dependencies trees, so there is no parser to save")
    if any(source.has_syntax for source in sources):
        log.warning("No source has Universal Dependencies trees, so only arguments are projected, by vote")
    return False


def _prepared(target: Side, corrections: Text | None, *, split: bool) -> Side:
    known = {s.form: s for s in map(users_part, corrections.sentences) if s.is_annotated} if corrections else {}

    def corrected(sentence: Sentence) -> Sentence:
        if (own := known.get(sentence.form)) is None or is_corrected(sentence):
            return users_part(sentence)
        comments = (
            sentence.comments if own.surface() == sentence.surface() else sentence.without_comment("text").comments
        )
        return checked(replace(own, comments=comments).with_comment("text", own.surface()))

    rows = (
        prepared(row, row_id, split=split and target.text.plain)
        for row, row_id in zip(target.rows, target.ids, strict=True)
    )
    return replace(target, rows=[tuple(map(corrected, row)) for row in rows])


def _finished(before: list[Row], after: list[Row], counts: Counter[str]) -> Iterator[Sentence]:
    for old_row, row in zip(before, after, strict=True):
        for old, sentence in zip(old_row, row, strict=True):
            counts["sentences"] += 1
            counts["arguments"] += len(marked_arguments(sentence))
            counts["unsure pairs"] += len(marked_unsure(sentence))
            counts["spans"] += sum("Span=B" in items for items in sentence.misc)
            counts["sentences whose own annotation was kept"] += old.is_annotated
            yield stamped(old, sentence)
