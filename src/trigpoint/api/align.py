"""Word alignment."""

import logging
from collections.abc import Sequence
from pathlib import Path

from trigpoint.alignment.aligner import Aligner
from trigpoint.alignment.slips import report_slips
from trigpoint.alignment.storage import load_aligner, save_aligner
from trigpoint.api.align_job import Job
from trigpoint.api.settings import File, require_seed
from trigpoint.corpus.choices import DEFAULT_ENCODER, Format, Symmetrisation, require_choice
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.links import Links
from trigpoint.execution.shards import worker_count
from trigpoint.formats.files import companion, require_writable
from trigpoint.formats.fingerprints import model_fingerprint
from trigpoint.formats.inputs import Input, open_corpus
from trigpoint.formats.link_files import link_format
from trigpoint.formats.stored import require_replaceable
from trigpoint.models.encoder_files import encoder_name

log = logging.getLogger(__name__)

WHOLE_ROWS = 250_000  # words alone are small, so more rows are worked on in memory than by other jobs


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
    scheduler: str | None = None,
    seed: int = 0,
) -> Links | None:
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
        workers: By default, one for each core.
        scheduler: The address of a Dask scheduler, to which a large corpus's shards are sent.
        seed: Chooses the samples that are learned from.

    Returns:
        The links, unless they are written to an output.
    """
    files, threads = [Input.of(one) for one in inputs], worker_count(workers)
    if len(files) < 2:
        raise TrigpointError("alignment needs two texts at least, each as LANG=FILE")
    require_seed(seed)
    require_choice(symmetrize, Symmetrisation)
    tokenised = [number for number in (0, 1) if files[number].is_plain and not pretokenized]
    if gold and tokenised:
        raise TrigpointError("gold links count tokens, so they need --pretokenized text or CoNLL-U", Path(gold))
    path = Path(output) if output else None
    kind = link_format(path, output_format) if path else "pharaoh"
    token_files = {number: _tokens_path(path, files, number) for number in tokenised} if path else {}
    for written in [path, *token_files.values()] if path else []:
        require_writable(written, [*(one.path for one in files), *([Path(gold)] if gold else [])])
    if save_model:
        require_replaceable(Path(save_model))
    languages = [one.language for one in files]
    aligner = _saved(Path(model), languages) if model else Aligner(languages, seed, encoder=encoder_name(encoder))
    job = Job(aligner, symmetrize, scores, (Path(gold), links_base) if gold else None, token_files, threads)
    with open_corpus(files, path, pretokenized=pretokenized, workers=threads) as corpus:
        if len(corpus) > WHOLE_ROWS:
            settings = [model_fingerprint(name) for name in (aligner.encoder, model)], pretokenized
            links, notes = job.in_shards(corpus, path, kind, settings, scheduler)
        else:
            links, notes = job.in_memory(corpus, path, kind)
    if notes.empty:
        log.warning("%d rows are empty on one side or both, and have no links", notes.empty)
    report_slips(notes.slips, files[0].path, files[1].path)
    for written in token_files.values():
        log.info("The links count the tokens in %s", written)
    if save_model:
        save_aligner(Path(save_model), job.aligner)
    return links


def _tokens_path(output: Path, files: list[Input], number: int) -> Path:
    name = files[number].language + (str(number + 1) if files[0].language == files[1].language else "")
    return companion(output, f"{name}.txt")


def _saved(folder: Path, languages: list[str]) -> Aligner:
    aligner = load_aligner(folder)
    if aligner.languages != languages:
        raise TrigpointError(f"aligns {', '.join(aligner.languages)} in that order, not {', '.join(languages)}", folder)
    return aligner
