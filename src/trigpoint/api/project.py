"""Projection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from trigpoint.api.project_job import Job
from trigpoint.api.settings import ArgumentTables, File, argument_tables, require_seed, sentence_format
from trigpoint.corpus.choices import DEFAULT_ENCODER, Format, Method, require_choice
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import Links
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.shards import worker_count
from trigpoint.formats.files import companion, require_writable
from trigpoint.formats.inputs import Input, open_corpus
from trigpoint.formats.link_files import read_links_between
from trigpoint.formats.spool import Corpus
from trigpoint.formats.stored import require_replaceable
from trigpoint.formats.words import tokens_in
from trigpoint.models.encoder_files import encoder_name
from trigpoint.projection.projector import Projector, Recipe
from trigpoint.projection.summary import Summary
from trigpoint.projection.target import require_corrections_kept, users_sentences


@dataclass(frozen=True)
class Projection:
    sentences: Sequence[Sentence]
    summary: Summary


def project(
    sources: Sequence[str | Input],
    target: str | Input,
    output: File | None = None,
    *,
    method: Method = "learn",
    agree: int | None = None,
    parsers: Sequence[str] = (),
    links: Sequence[str | Input] = (),
    links_base: int = 0,
    save_links: bool = False,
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
    scheduler: str | None = None,
    seed: int = 0,
) -> Projection:
    """Annotate a target text from analysed translations of it.

    Args:
        sources: The analysed translations, each as `LANG=FILE`.
        target: The text to annotate, as `LANG=FILE`. Annotation that it already has is kept.
        output: Where to write the annotated target.
        method: `learn` gives tags, trees and arguments; `vote` and `consensus` give arguments only.
        agree: For `consensus`, how many sources must agree; by default, all.
        parsers: For sources that are not analysed yet, `LANG=MODEL`: a Trigpoint model or a spaCy pipeline.
        links: Your own links from a source to the target, each as the source's `LANG=FILE`.
        links_base: 1 if those are Pharaoh files that count from 1.
        save_links: Write each source's links to `OUTPUT.LANG.links`, and any new parses to `OUTPUT.LANG.conllu`.
        source_texts: Tokenised text, as a source's `LANG=FILE`, to move that source's analyses onto.
        source_features: Note in MISC what the sources say about each word, for the classifier's `sources` features.
        corrected: CoNLL-U with corrected target sentences. They are learned from, and replace equal target sentences.
        argument_table: A TOML file that says, for some sources, which relations are arguments.
        pretokenized: Split plain text at ASCII spaces only.
        presplit: Never split a line of plain text into sentences.
        encoder: A Hugging Face name or a local folder, or `none` to use nothing pretrained.
        save_model: Save a parser that needs no translations in this folder.
        output_format: The output's format, if its name does not tell.
        workers: By default, one for each core.
        scheduler: The address of a Dask scheduler, to which a large corpus's shards are sent.
        seed: Chooses samples and initial weights.
    """
    require_choice(method, Method)
    require_seed(seed)
    files, threads = [Input.of(one) for one in (target, *sources)], worker_count(workers)
    _check_options(files, method, agree, save_model)
    link_files, texts, models = (_by_source(specs, files[1:]) for specs in (links, source_texts, parsers))
    for file in [files[0], *(files[number + 1] for number in link_files)] if link_files else []:
        if file.is_plain and not pretokenized:
            raise TrigpointError("links count tokens, so the text must be CoNLL-U or --pretokenized", file.path)
    languages, path = [one.language for one in files[1:]], Path(output) if output else None
    kind = sentence_format(path, output_format) if path else "conllu"
    beside = _side_paths(path, languages, models) if save_links else []
    inputs = [one.path for one in (*files, *texts.values(), *link_files.values())]
    for written in [path, *beside] if path else []:
        require_writable(written, [*inputs, *([Path(corrected)] if corrected else [])])
    recipe = Recipe(
        method, agree, languages,
        texts={number: place for place, number in enumerate(texts, len(files))},
        parsers={number: str(one.path) for number, one in models.items()},
        tables=argument_tables(argument_table, languages),
        corrections=users_sentences(Input(files[0].language, Path(corrected), "conllu").read()) if corrected else [],
        presplit=presplit, source_features=source_features,
    )  # fmt: skip
    if path:
        require_corrections_kept(path, files[0], recipe.corrections)
    job = Job(Projector(recipe, threads), files[0], encoder_name(encoder), bool(save_model), seed)
    splits = [pretokenized] * len(files) + [True] * len(texts)
    with open_corpus(
        [*files, *texts.values()], path, pretokenized=splits, functions=recipe.tables, workers=threads
    ) as corpus:
        if link_files:
            _supply_links(corpus, link_files, recipe, links_base)
        if corpus.is_large:
            sentences, learned, findings = job.in_shards(corpus, path, kind, beside, pretokenized, scheduler)
        else:
            sentences, learned, findings = job.in_memory(corpus, path, kind, beside)
    if save_model and learned.parser:
        learned.parser.save(Path(save_model))
    return Projection(sentences, job.summary(findings, learned))


def _supply_links(corpus: Corpus, files: Mapping[int, Input], recipe: Recipe, base: int) -> None:
    words = tokens_in(corpus.shards())
    for number, one in files.items():
        links = read_links_between(one.path, words[recipe.texts.get(number, number + 1)], words[0], base=base)
        corpus.links[number] = Links.concatenate([piece.transposed() for piece in links.in_pieces()])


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


def _side_paths(output: Path | None, languages: list[str], parsed: Mapping[int, Input]) -> list[Path]:
    if output is None or len(set(languages)) < len(languages):
        raise TrigpointError("--save-links needs an output, and a language code of its own for each source")
    endings = [*(f"{language}.links" for language in languages), *(f"{languages[n]}.conllu" for n in parsed)]
    return [companion(output, ending) for ending in endings]
