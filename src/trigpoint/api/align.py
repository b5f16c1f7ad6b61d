"""Word alignment."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from trigpoint.alignment.aligner import Aligner, Alignment
from trigpoint.alignment.refiner import LEAST_GOLD_ROWS
from trigpoint.alignment.slips import report_slips
from trigpoint.alignment.storage import load_aligner, save_aligner
from trigpoint.api.settings import File, require_seed
from trigpoint.corpus.choices import DEFAULT_ENCODER, Format, Symmetrisation, require_choice
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import Links
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.shards import worker_count
from trigpoint.formats.files import require_writable, write_chunks
from trigpoint.formats.inputs import Input, read_parallel_words
from trigpoint.formats.link_files import link_format, read_links_between, write_links
from trigpoint.formats.plain import format_words
from trigpoint.formats.stored import require_replaceable
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.states import ALIGNMENT_DEPTH, States, load_encoder

log = logging.getLogger(__name__)


def align(
    inputs: Sequence[str | Input],
    output: File | None = None,
    *,
    pretokenized: bool = False,
    encoder: str | None = DEFAULT_ENCODER,
    symmetrize: Symmetrisation = "auto",
    gold: File | None = None,
    links_base: int = 0,
    model: File | None = None,
    save_model: File | None = None,
    scores: bool = False,
    output_format: Format | None = None,
    workers: int | None = None,
    seed: int = 0,
) -> Links:
    """Link the words of the first two inputs; any further ones help by triangulation.

    Args:
        inputs: Parallel texts, each as `LANG=FILE`.
        output: Where to write the links. Tokenised text is written beside them.
        pretokenized: Split plain text at ASCII spaces only.
        encoder: A Hugging Face name or a local folder, or `none` to use statistics alone.
        symmetrize: How to combine the two directions.
        gold: Links to learn from, for some rows; other rows are empty lines or left off the end.
        links_base: 1 if a Pharaoh file of gold links counts from 1.
        model: Align with this saved aligner, and learn nothing.
        save_model: Save the aligner in this folder.
        scores: Write each link's probability, as in `3-4:0.981`.
        output_format: The output's format, if its name does not tell.
        workers: Threads; by default, one for each core.
        seed: Chooses the samples that are learned from.
    """
    files, threads = [Input.of(one) for one in inputs], worker_count(workers)
    if len(files) < 2:
        raise TrigpointError("alignment needs two texts at least, each as LANG=FILE")
    require_seed(seed)
    require_choice(symmetrize, Symmetrisation)
    tokenised = [number for number in (0, 1) if files[number].kind == "text" and not pretokenized]
    if gold and tokenised:
        raise TrigpointError("gold links count tokens, so they need --pretokenized text or CoNLL-U", Path(gold))
    token_files = {number: _tokens_path(Path(output), files, number) for number in tokenised} if output else {}
    if output:
        kind = link_format(Path(output), output_format)
        for path in (Path(output), *token_files.values()):
            require_writable(path, [*(one.path for one in files), *([Path(gold)] if gold else [])])
    if save_model:
        require_replaceable(Path(save_model))
    languages = [one.language for one in files]
    aligner = _saved(Path(model), languages) if model else Aligner(languages, seed, encoder=encoder_name(encoder))
    texts = read_parallel_words(files, pretokenized=pretokenized)
    gold_links = _gold(Path(gold), texts, links_base) if gold else None
    if empty := int(((texts[0].lengths == 0) | (texts[1].lengths == 0)).sum()):
        log.warning("%d rows are empty on one side or both, and have no links", empty)
    loaded = load_encoder(aligner.encoder, (ALIGNMENT_DEPTH,), threads)
    alignment = Alignment(aligner, texts, [States(loaded, t) for t in texts] if loaded else [], threads)
    report_slips(alignment.slips[0, 1], files[0].path, files[1].path)
    if gold_links:
        alignment.learn_from(gold_links)
    shards: list[Links] = []
    if output:
        links = _kept(alignment.links(symmetrize), shards)
        write_links(Path(output), links, kind, (texts[0], texts[1]), scores=scores, marks=False)
        for number, path in token_files.items():
            write_chunks(path, (format_words(texts[number].words(row)) for row in range(len(texts[number]))))
            log.info("The links count the tokens in %s", path)
    if save_model:
        save_aligner(Path(save_model), aligner)
    return Links.concatenate(shards if output else list(alignment.links(symmetrize)))


def _kept(shards: Iterator[Links], store: list[Links]) -> Iterator[Links]:
    for links in shards:
        store.append(links)
        yield links


def _tokens_path(output: Path, files: list[Input], number: int) -> Path:
    name = files[number].language + (str(number + 1) if files[0].language == files[1].language else "")
    return output.with_name(f"{output.name.removesuffix('.gz')}.{name}.txt")


def _saved(folder: Path, languages: list[str]) -> Aligner:
    aligner = load_aligner(folder)
    if aligner.languages != languages:
        raise TrigpointError(f"aligns {', '.join(aligner.languages)} in that order, not {', '.join(languages)}", folder)
    return aligner


def _gold(path: Path, texts: list[Tokens], base: int) -> Links:
    links = read_links_between(path, texts[0], texts[1], base=base, partial=True)
    if (rows := np.count_nonzero(np.diff(links.offsets))) < LEAST_GOLD_ROWS:
        raise TrigpointError(f"has links for {rows} rows; learning needs {LEAST_GOLD_ROWS} at least", path)
    return links
