"""Sentence alignment: from documents and their translations to tuples."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from trigpoint.alignment.sentences.tuples import Group, align_documents
from trigpoint.api.settings import File, require_seed
from trigpoint.corpus.choices import DEFAULT_ENCODER
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.shards import worker_count
from trigpoint.formats.documents import Document, documents_in, read_document
from trigpoint.formats.files import companion, require_writable, write_chunks
from trigpoint.formats.inputs import Input, format_of
from trigpoint.formats.table import write_table
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.states import ALIGNMENT_DEPTH, load_encoder

log = logging.getLogger(__name__)

ENCODED_SENTENCES = 30_000  # in all languages; the encoder would take too long over more
_BATCH_SENTENCES = 150_000  # documents are aligned so many sentences at a time
_NAMED = 8  # documents in a message

Translations = dict[str, Document]


class SentenceTuple(NamedTuple):
    """Sentences that translate each other. A language that has none here is left out."""

    document: str
    texts: Mapping[str, list[str]]
    numbers: Mapping[str, list[int]]  # of those sentences in their documents, from 0
    confidence: float


def align_sentences(
    inputs: Sequence[str | Input],
    output: File | None = None,
    *,
    presplit: bool = False,
    encoder: str | None = DEFAULT_ENCODER,
    workers: int | None = None,
    seed: int = 0,
) -> list[SentenceTuple] | None:
    """Split translations into sentences and group those that correspond, in any number of languages.

    Args:
        inputs: For each language a document, or a folder of documents with matching names, as `LANG=FILE`.
        output: A `.tsv` table with a column for each language. Any other name gets groups such as `[0, 1]:[2]`.
        presplit: Each line is one sentence already.
        encoder: A Hugging Face name or a local folder, or `none` to use lengths and a lexicon learned on the way.
        workers: By default, one for each core.
        seed: Chooses the samples that are learned from.

    Returns:
        The tuples, unless they are written to an output.
    """
    files, threads, path = [Input.of(one) for one in inputs], worker_count(workers), Path(output) if output else None
    require_seed(seed)
    paths = _documents(files)
    is_table = bool(path and format_of(path) == "table")
    if path and not is_table and files[0].path.is_dir():
        raise TrigpointError("cannot hold groups of several documents; name it .tsv for a table", path)
    beside = {one.language: companion(path, f"{one.language}.txt") for one in files if path and not is_table}
    for written in [path, *beside.values()] if path else []:
        require_writable(written, chain(*(own.values() for own in paths.values())))
    tuples = _aligned(paths, presplit, encoder_name(encoder), threads, seed)
    if path is None:
        return list(tuples)
    if is_table:
        rows = (
            [*(" ".join(own.texts.get(name, ())) for name in paths), own.document, f"{own.confidence:.3f}"]
            for own in tuples
        )
        write_table(path, [*paths, "document", "confidence"], rows)
    else:
        _write_groups(path, list(tuples), beside, presplit)
    return None


def _documents(files: list[Input]) -> dict[str, dict[str, Path]]:
    if not len({one.language for one in files}) == len(files) > 1:
        raise TrigpointError("sentence alignment needs two languages at least, each once, as LANG=FILE or LANG=FOLDER")
    for one in files:
        if one.path.exists() and one.path.is_dir() != files[0].path.is_dir() and files[0].path.exists():
            raise TrigpointError(f"and {files[0].path} must both be folders, or both files", one.path)
        if not one.path.is_dir() and one.kind != "text":
            raise TrigpointError(f"is {one.kind}, but running text is needed here", one.path)
    paths = {one.language: documents_in(one.path, one.language) for one in files}
    names = Counter(chain(*paths.values()))
    if max(names.values()) < 2:
        first, second = (next(iter(own.values())) for own in list(paths.values())[:2])
        raise TrigpointError(
            f"no documents have the same name, less the language's code (as {first} and {second} show)"
        )
    for one in files:
        if missing := [name for name in names if name not in paths[one.language]]:
            log.warning("%s lacks %d of the documents: %s", one.path, len(missing), _listed(missing))
    return paths


def _aligned(
    paths: Mapping[str, Mapping[str, Path]], presplit: bool, encoder: str | None, workers: int, seed: int
) -> Iterator[SentenceTuple]:
    sentences, matched, strangers = Counter[str](), Counter[str](), list[str]()
    for batch in _batches(paths, presplit):
        own = {language: [one[language].words for one in batch.values() if language in one] for language in paths}
        texts = {language: Tokens.of(chain(*words)) for language, words in own.items()}
        if encoder and sum(map(len, texts.values())) > ENCODED_SENTENCES:
            log.info(
                "With over %s sentences, a lexicon is learned and the encoder is not used", f"{ENCODED_SENTENCES:,}"
            )
            encoder = None
        loaded = load_encoder(encoder, (ALIGNMENT_DEPTH,), workers)
        if loaded:
            loaded.announce(sum(len(text.ids) for text in texts.values()))
        stretches, marks = _places(list(batch.values()), list(paths))
        found = align_documents(texts, stretches, marks, loaded, workers, seed)
        for (name, documents), stretch, groups in zip(batch.items(), stretches, found, strict=True):
            linked = {language for group in groups if len(group.sentences) > 1 for language in group.sentences}
            strangers += [
                str(paths[language][name]) for language in stretch if len(stretch) > 1 and language not in linked
            ]
            for group in groups:
                sizes = {language: len(rows) for language, rows in group.sentences.items()}
                sentences.update(sizes)
                matched.update(sizes if len(sizes) > 1 else {})
                yield _tuple(name, group, documents, stretch)
    if not matched:
        cause = (
            f"{_listed(strangers)} are not translations of each other" if strangers else "no two languages have text"
        )
        raise TrigpointError(f"{cause}, so nothing was aligned")
    if strangers:
        log.warning("These translate no other document of their name, and stay unaligned: %s", _listed(strangers))
    shares = (
        f"{language} {100 * matched[language] / count:.1f}% of {count:,}" for language, count in sentences.items()
    )
    log.info("Sentences that have a translation: %s", ", ".join(shares))


def _batches(paths: Mapping[str, Mapping[str, Path]], presplit: bool) -> Iterator[dict[str, Translations]]:
    """A small rest goes with the batch before it: alone, it would teach too little."""
    names, batch, size = list(dict.fromkeys(chain(*paths.values()))), dict[str, Translations](), 0
    for number, name in enumerate(names, 1):
        read = {code: read_document(own[name], code, presplit=presplit) for code, own in paths.items() if name in own}
        for language in (language for language, document in read.items() if not document.texts):
            log.warning("%s has no text", paths[language][name])
        batch[name] = {language: document for language, document in read.items() if document.texts}
        size += sum(len(document.texts) for document in read.values())
        if number == len(names) or (size > _BATCH_SENTENCES and len(names) - number > len(batch) / 3):
            yield batch
            batch, size = {}, 0


def _places(
    batch: list[Translations], languages: list[str]
) -> tuple[list[dict[str, range]], dict[str, dict[tuple[int, str], int]]]:
    """Where each document's sentences and marks are, when a language's documents stand end to end."""
    ends, stretches = Counter[str](), list[dict[str, range]]()
    marks: dict[str, dict[tuple[int, str], int]] = {language: {} for language in languages}
    for number, documents in enumerate(batch):
        stretches.append({code: range(ends[code], ends[code] + len(own.texts)) for code, own in documents.items()})
        for language, document in documents.items():
            marks[language] |= {(number, name): ends[language] + place for name, place in document.marks.items()}
            ends[language] += len(document.texts)
    return stretches, marks


def _tuple(name: str, group: Group, documents: Translations, stretch: Mapping[str, range]) -> SentenceTuple:
    places = {
        code: slice(rows.start - stretch[code].start, rows.stop - stretch[code].start)
        for code, rows in group.sentences.items()
    }
    texts = {language: documents[language].texts[place] for language, place in places.items()}
    numbers = {language: documents[language].numbers[place] for language, place in places.items()}
    return SentenceTuple(name, texts, numbers, group.confidence)


def _write_groups(path: Path, tuples: list[SentenceTuple], beside: Mapping[str, Path], presplit: bool) -> None:
    write_chunks(path, (":".join(str(own.numbers.get(language, [])) for language in beside) + "\n" for own in tuples))
    for language, sentences in () if presplit else beside.items():
        write_chunks(sentences, (f"{text}\n" for own in tuples for text in own.texts.get(language, ())))
        log.info("The groups count the lines of %s", sentences)


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
