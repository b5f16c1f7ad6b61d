"""Projection."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from trigpoint.api.settings import ArgumentTables, File, argument_tables, require_seed, sentence_format
from trigpoint.corpus.choices import DEFAULT_ENCODER, Format, Method, require_choice
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Side, join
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
from trigpoint.projection.plausibility import head_links
from trigpoint.projection.source_features import with_source_features
from trigpoint.projection.sources import Source
from trigpoint.projection.summary import Summary
from trigpoint.projection.target import finished, prepared_target, users_sentences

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
    source_texts: Sequence[str | Input] = (),
    source_features: bool = False,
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
        source_texts: Tokenised text, as a source's `LANG=FILE`, to move that source's analyses onto.
        source_features: Note in MISC what the sources say about each word, for the classifier's `sources` features.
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
    link_files = {number: (one.path, links_base) for number, one in _by_source(links, files[1:]).items()}
    texts = _by_source(source_texts, files[1:])
    if link_files and files[0].kind == "text" and not pretokenized:
        raise TrigpointError("links count tokens, so the target must be CoNLL-U or --pretokenized", files[0].path)
    if output:
        kind = sentence_format(Path(output), output_format)
        others = [*(path for path, _ in link_files.values()), *([Path(corrected)] if corrected else [])]
        require_writable(Path(output), [*(one.path for one in (*files, *texts.values())), *others])
    tables = argument_tables(argument_table, [one.language for one in files[1:]])
    target_side, analysed = _read(files, texts, tables, pretokenized=pretokenized)
    corrections = users_sentences(Input(files[0].language, Path(corrected), "conllu").read()) if corrected else []
    learns = method == "learn" and _can_learn(analysed, save_model)
    target_side = prepared_target(target_side, corrections, split=learns and not presplit)
    needs_encoder = learns or len(link_files) < len(analysed)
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
        revised = head_links(evidence, hard=method == "consensus")
        rows = [
            with_raw_arguments(own, revised, row, decide)
            for row, own in enumerate(track(rows, "Projecting", len(rows)))
        ]
    if any(source.has_spans for source in analysed):
        rows = [with_projected_spans(own, evidence, row) for row, own in enumerate(rows)]
    if source_features:
        rows = [with_source_features(own, evidence, row) for row, own in enumerate(rows)]
    summary = Summary.of(evidence, weights)
    sentences = list(finished(target_side.rows, rows, summary.counts))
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


def _by_source(specs: Sequence[str | Input], sources: list[Input]) -> dict[int, Input]:
    """Files that each belong to the source with their language."""
    languages, files = [one.language for one in sources], [Input.of(one) for one in specs]
    for one in files:
        if languages.count(one.language) != 1 or [other.language for other in files].count(one.language) != 1:
            raise TrigpointError(f"needs exactly one source called '{one.language}', all to itself", one.path)
    return {languages.index(one.language): one for one in files}


def _can_learn(sources: list[Source], save_model: File | None) -> bool:
    if any(source.teaches for source in sources):
        return True
    if save_model:
        raise TrigpointError("no source has Universal Dependencies trees, so there is no parser to save")
    if any(source.has_syntax for source in sources):
        log.warning("No source has Universal Dependencies trees, so only arguments are projected, by vote")
    return False


def _read(
    files: list[Input], texts: Mapping[int, Input], tables: ArgumentTables, *, pretokenized: bool
) -> tuple[Side, list[Source]]:
    """The target and the sources, joined; a source with a text of its own is moved onto that text's tokens."""
    read = [one.read(pretokenized=pretokenized, functions=tables.get(one.language)) for one in files]
    target, *sides = join(read + [one.read(pretokenized=True) for one in texts.values()])
    sources = [Source.of(side, tables.get(side.text.language)) for side in sides[: len(files) - 1]]
    for number, tokens in zip(texts, sides[len(sources) :], strict=True):
        sources[number] = sources[number].on_tokens_of(tokens)
    return target, sources
