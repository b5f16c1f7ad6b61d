"""Lean parallel treebanking."""

import hashlib
import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from trigpoint.alignment.aligner import Aligner
from trigpoint.api.settings import File, require_seed, tree_format
from trigpoint.api.streaming import Result, resumable
from trigpoint.api.treebank_job import as_result, gathered, in_batches, written
from trigpoint.corpus.brackets import TreeTuple
from trigpoint.corpus.choices import DEFAULT_CYCLES, DEFAULT_ENCODER, Bootstrapping, require_choice
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Column
from trigpoint.execution.shards import worker_count
from trigpoint.formats.analyses import Analyses, open_analyses
from trigpoint.formats.files import require_writable, write_chunks
from trigpoint.formats.fingerprints import model_fingerprint
from trigpoint.formats.inputs import TREE_FORMATS, Input
from trigpoint.formats.lean import format_tuple
from trigpoint.formats.phrase_table import format_phrase_table
from trigpoint.formats.spool import WHOLE_ROWS, Shard
from trigpoint.formats.stored import require_replaceable
from trigpoint.formats.tree_files import bare_tuples, corpus_of_texts, read_tuples, side_by_side, stream_tuples
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.states import ALIGNMENT_DEPTH, SYNTAX_DEPTHS, load_encoder, reopen_encoder
from trigpoint.treebank.linker import Linker
from trigpoint.treebank.material import Material
from trigpoint.treebank.transfer import labelled, phrase_pairs, projected_tree
lazy from trigpoint.treebank.bootstrap import LEAST_SEED, Bootstrap
lazy from trigpoint.treebank.model import LeanModel

log = logging.getLogger(__name__)


def bootstrap_treebank(
    seed_file: File,
    texts: Sequence[str | Input],
    output: File,
    *,
    cycles: int = DEFAULT_CYCLES,
    method: Bootstrapping = "agreement",
    pretokenized: bool = False,
    encoder: str | None = DEFAULT_ENCODER,
    workers: int | None = None,
    seed: int = 0,
) -> list[dict[str, float]]:
    """Learn parsers and phrase links from a small treebank and unlabelled translations. An interrupted run resumes.

    Args:
        seed_file: The bracketed and linked tuples.
        texts: Unlabelled parallel text in each of the seed's languages, as `LANG=FILE`.
        output: The folder to save the model in.
        cycles: Rounds of learning from the unlabelled text; 0 learns from the seed alone.
        method: `agreement` weighs each bracket by the other languages; `paper` ranks and filters k-best trees.
        pretokenized: Split plain text at ASCII spaces only.
        encoder: A Hugging Face name or a local folder, or `none` to use nothing pretrained.
        workers: Threads; by default, one for each core.
        seed: Chooses the development tuples, samples and initial weights.

    Returns:
        For each cycle, F on the development tuples, `alone` and `joint`.
    """
    folder, threads, name = Path(output), worker_count(workers), encoder_name(encoder)
    require_replaceable(folder)
    seed_tuples, unlabelled = read_for_bootstrapping(seed_file, texts, cycles, method, seed, pretokenized=pretokenized)
    run = Bootstrap(seed_tuples, unlabelled, method, load_encoder(name, SYNTAX_DEPTHS, threads), threads, seed)
    digest = hashlib.sha256(repr((method, name, seed, cycles > 0, len(seed_tuples))).encode())
    for own in (*seed_tuples, *unlabelled):
        digest.update(format_tuple(own).encode())
    unfinished = folder.resolve().with_name(f".{folder.resolve().name}.unfinished")
    run.resume(unfinished, digest.hexdigest(), cycles)
    model = run.run(cycles, lambda: run.save_progress(unfinished, digest.hexdigest()))
    model.save(folder)
    shutil.rmtree(unfinished)
    return model.history


def read_for_bootstrapping(
    seed_file: File, texts: Sequence[str | Input], cycles: int, method: Bootstrapping, seed: int, *, pretokenized: bool
) -> tuple[list[TreeTuple], list[TreeTuple]]:
    require_seed(seed)
    require_choice(method, Bootstrapping)
    if cycles < 0:
        raise TrigpointError(f"the number of cycles cannot be {cycles}")
    tuples = [own for own in _treebank(seed_file) if any(tree.brackets for tree in own.trees.values())]
    if len(tuples) < LEAST_SEED:
        raise TrigpointError(
            f"has {len(tuples)} bracketed tuples; {LEAST_SEED} are needed, and 100 work well", Path(seed_file)
        )
    languages = list(tuples[0].trees)
    files, unlabelled = [Input.of(one) for one in texts], []
    with corpus_of_texts(files, None, pretokenized=pretokenized) as corpus:
        if corpus:
            unlabelled = bare_tuples(corpus.shard(corpus.sample(WHOLE_ROWS, seed) if corpus.is_large else None))
        elif texts or cycles:
            unlabelled = read_tuples(files, pretokenized=pretokenized, brackets=False)
    if unlabelled and set(unlabelled[0].trees) != set(languages):
        raise TrigpointError(
            f"has {', '.join(languages)}, but the texts have {', '.join(unlabelled[0].trees)}", Path(seed_file)
        )
    if method == "paper" and len(languages) < 2:
        raise TrigpointError("has one language, and the paper's method ranks pairs of trees", Path(seed_file))
    return tuples, unlabelled


def annotate_treebank(
    model: File,
    texts: Sequence[str | Input],
    output: File | None = None,
    *,
    pretokenized: bool = False,
    encoder: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Sequence[TreeTuple]:
    """Bracket one text, or bracket and link parallel texts jointly, with a model from `bootstrap_treebank`."""
    files, threads = [Input.of(one) for one in texts], worker_count(workers)
    path, build = _checked_output(output, files), partial(_Annotator, Path(model).absolute(), encoder)
    settings = model_fingerprint(model), [one.language for one in files], pretokenized
    with corpus_of_texts(files, path, pretokenized=pretokenized) as corpus:
        if not corpus:
            tuples = stream_tuples(files, path, pretokenized=pretokenized, brackets=False)
            return in_batches(build(threads).annotate, tuples, path, *settings)
        if not corpus.is_large:
            return written(build(threads).annotate(bare_tuples(corpus.shard())), path)
        with resumable(path, *settings) as run:
            run.work_through(corpus, partial(build, 1), threads, scheduler)
            return gathered(run, path)


class _Annotator:
    def __init__(self, folder: Path, encoder: str | None, workers: int) -> None:
        self._folder, self._model, self._workers = folder, LeanModel.load(folder)[0], workers
        self._encoder = reopen_encoder(self._model.encoder, encoder, self._model.parser.state_size, workers)

    def annotate(self, tuples: list[TreeTuple]) -> list[TreeTuple]:
        known = self._model.aligner.languages
        if not self._encoder and (unknown := tuples[0].trees.keys() - set(known)):
            raise TrigpointError(f"has no encoder, and knows {', '.join(known)} but not {min(unknown)}", self._folder)
        return list(self._model.annotate(self._model.material(tuples, self._encoder, self._workers), self._workers))

    def __call__(self, shard: Shard) -> Result:
        return as_result(self.annotate(bare_tuples(shard)))


def link_phrases(
    trees: Sequence[str | Input],
    output: File | None = None,
    *,
    learn_from: File | None = None,
    encoder: str | None = DEFAULT_ENCODER,
    workers: int | None = None,
    seed: int = 0,
) -> Sequence[TreeTuple]:
    """Link the phrases of trees that you already have. `learn_from` is a treebank whose links show the way."""
    files = [Input.of(one) for one in trees]
    path = _checked_output(output, [*files, *([Input("", Path(learn_from))] if learn_from else [])])
    examples = list(_treebank(learn_from)) if learn_from else []

    def link(tuples: list[TreeTuple]) -> list[TreeTuple]:
        if len(tuples[0].trees) < 2 or (examples and examples[0].trees.keys() != tuples[0].trees.keys()):
            raise TrigpointError(
                "linking needs trees in two languages at least, and the same ones in a treebank to learn from"
            )
        material = _aligned([*tuples, *examples], list((examples or tuples)[0].trees), encoder, workers, seed)
        linker = material.learn_linker(range(len(tuples), len(material.tuples))) if examples else Linker()
        return [material.linked(row, material.trees(row), linker) for row in range(len(tuples))]

    settings = "link", list(map(format_tuple, examples)), model_fingerprint(encoder), seed
    return in_batches(link, stream_tuples(files, path), path, *settings)


def extend_treebank(
    treebank: File,
    text: str | Input,
    output: File | None = None,
    *,
    pretokenized: bool = False,
    encoder: str | None = DEFAULT_ENCODER,
    workers: int | None = None,
    seed: int = 0,
) -> Sequence[TreeTuple]:
    """Add a language to a treebank by projecting the others' brackets. `text` has a row for each tuple."""
    file = Input.of(text)
    path = _checked_output(output, [file, Input("", Path(treebank))])
    if not file.language:
        raise TrigpointError("the text must be LANG=FILE, with a language that the treebank does not have yet")

    def extend(tuples: list[TreeTuple]) -> list[TreeTuple]:
        material = _aligned(tuples, [file.language, *list(tuples[0].trees)[:-1]], encoder, workers, seed)
        for row, own in enumerate(tuples):
            bare, *others = material.trees(row)
            tree = projected_tree(bare, [(other, material.matrix((0, n), row)) for n, other in enumerate(others, 1)])
            tuples[row] = replace(own, trees={**own.trees, file.language: tree})
        return tuples

    added = stream_tuples([file], path, pretokenized=pretokenized, brackets=False)
    whole = side_by_side([(Path(treebank), _treebank(treebank)), (file.path, added)])
    return in_batches(extend, whole, path, "extend", model_fingerprint(encoder), seed)


def label_treebank(treebank: File, analysis: str | Input, output: File | None = None) -> Sequence[TreeTuple]:
    """Carry categories and roles from a parser's `analysis` of one language onto the linked brackets of all."""
    file = Input.of(analysis)
    path = _checked_output(output, [file, Input("", Path(treebank))])

    def words(own: TreeTuple) -> Column:
        _require_language(own, file.language, treebank)
        return own.trees[file.language].words

    def checked(analyses: Analyses) -> Iterator[TreeTuple]:
        count = missing = line = 0
        for own in _treebank(treebank):
            count += 1
            if words(own) and words(own) not in analyses:
                missing, line = missing + 1, line or own.line
            yield own
        if missing == count:
            raise TrigpointError(f"has none of the sentences of {treebank}; the words must be the same", file.path)
        if missing:
            log.warning(
                "%s lacks the words of %d tuples, which get no labels (first: line %d)", file.path, missing, line
            )

    with open_analyses(file, path) as analyses:

        def label(tuples: list[TreeTuple]) -> list[TreeTuple]:
            found = analyses.of(list(map(words, tuples)))
            return [own if a is None else labelled(own, file.language, a) for own, a in zip(tuples, found, strict=True)]

        return in_batches(label, checked(analyses), path, "label", file.language, analyses.digest)


def phrase_table(treebank: File, first: str, second: str, output: File | None = None) -> dict[tuple[str, str], int]:
    """Count the linked phrase pairs of two languages, and write them as a Moses phrase table."""
    tuples = _treebank(treebank)
    opening = next(tuples)
    for language in (first, second):
        _require_language(opening, language, treebank)
    counts = phrase_pairs(chain([opening], tuples), first, second)
    if output:
        require_writable(Path(output), [Path(treebank)])
        write_chunks(Path(output), format_phrase_table(counts))
    return counts


def _treebank(path: File) -> Iterator[TreeTuple]:
    file = Input("", Path(path))
    return stream_tuples([file if file.kind in TREE_FORMATS else replace(file, format="lean")], None)


def _require_language(own: TreeTuple, language: str, path: File) -> None:
    if language not in own.trees:
        raise TrigpointError(f"has {', '.join(own.trees)}, but not '{language}'", Path(path))


def _aligned(
    tuples: list[TreeTuple], languages: list[str], encoder: str | None, workers: int | None, seed: int
) -> Material:
    require_seed(seed)
    threads = worker_count(workers)
    return Material.of(
        tuples, Aligner(languages, seed), load_encoder(encoder_name(encoder), (ALIGNMENT_DEPTH,), threads), threads
    )


def _checked_output(output: File | None, inputs: Sequence[Input]) -> Path | None:
    if not output:
        return None
    tree_format(path := Path(output))
    require_writable(path, [one.path for one in inputs])
    return path
