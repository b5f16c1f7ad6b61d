"""The 2008 paper's argument classifier, and active learning with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from heapq import nlargest
from pathlib import Path

import numpy as np

from trigpoint.api.settings import File, require_seed
from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.choices import FeatureSet, require_choice
from trigpoint.corpus.deferred import Deferred
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.provenance import is_corrected, restamped, users_part
from trigpoint.corpus.schemes import scheme_of
from trigpoint.corpus.sentence import BLANK, Sentence
from trigpoint.execution.shards import worker_count
from trigpoint.formats.conllu import write_conllu
from trigpoint.formats.files import require_writable, write_chunks
from trigpoint.formats.inputs import Input
from trigpoint.formats.megam import format_megam
from trigpoint.formats.samples import read_sample
from trigpoint.formats.stored import require_replaceable
from trigpoint.models.pipelines import saved_parser
from trigpoint.projection.classifier import Classifier, fit_weights
from trigpoint.projection.points import UNSURE, Points
from trigpoint.projection.source_features import source_features
from trigpoint.projection.target import require_corrections_kept
from trigpoint.text.rows import prepared_parts

MOST_POINTS = 500_000
_MOST_SENTENCES = 30_000  # of each input
_CORRECTED_WEIGHT = 5


def train_classifier(
    inputs: Sequence[str | Input],
    output: File,
    *,
    features: FeatureSet = "target",
    tagger: File | None = None,
    megam: File | None = None,
    workers: int | None = None,
    seed: int = 0,
) -> None:
    """Train the paper's maximum-entropy classifier on projected or expert arguments in one language.

    Args:
        inputs: CoNLL-U with `Arg` marks or trees, each as `LANG=FILE`. Corrected sentences count five times.
        output: The folder to save the classifier in.
        features: `target` uses tags and lemmas, `surface` only forms, `sources` forms and projected features.
        tagger: A parser's folder, to tag the sentences that have no tags.
        megam: Also write the data points to this file, in MegaM's format.
        workers: Threads of the tagger.
        seed: Chooses the sample, where there are over 500,000 points.
    """
    require_choice(features, FeatureSet)
    require_seed(seed)
    require_replaceable(Path(output))
    files = [Input.of(one) for one in inputs]
    if len({one.language for one in files}) != 1:
        raise TrigpointError("the classifier learns from files in one language, each as LANG=FILE")
    if megam:
        require_writable(Path(megam), [one.path for one in files])
    tagged = _Tagger(tagger, files[0].language, workers)
    samples = (read_sample(one, _MOST_SENTENCES, seed, lambda sentence: len(sentence) > 0) for one in files)
    texts = [tagged(text) for sample in samples for text in prepared_parts([sample], split=True)]
    sources = projected_languages(texts[0]) if features == "sources" else []
    rows, labels = [], []
    for text in texts:
        sentences = [users_part(s) if is_corrected(s) else s for s in text.sentences]
        points = Points.of(sentences)
        own = points.lessons(sentences, _labels(points, replace(text, sentences=sentences)))
        repeats = (own != UNSURE) * np.where(list(map(is_corrected, sentences)), _CORRECTED_WEIGHT, 1)[points.row]
        templates, values = points.features(features, text.language, sources)
        rows.append(np.repeat(values, repeats, axis=0))
        labels.append(np.repeat(own, repeats))
    chosen = np.sort(np.random.default_rng(seed).permutation(sum(map(len, labels)))[:MOST_POINTS])
    values, answers = np.concatenate(rows)[chosen], np.concatenate(labels)[chosen]
    if not answers.any():
        raise TrigpointError("has no arguments of verbs to learn from", files[0].path)
    if megam:
        write_chunks(Path(megam), format_megam(templates, values, answers))
    Classifier(files[0].language, features, sources, fit_weights(values, answers)).save(Path(output))


def classify(
    model: File,
    text: str | Input,
    output: File | None = None,
    *,
    tagger: File | None = None,
    queue: int | None = None,
    pretokenized: bool = False,
    workers: int | None = None,
) -> Sequence[Sentence]:
    """Mark arguments with a saved classifier.

    With `queue`, only that many sentences are given: the unchecked ones most worth an expert's time, in that order.
    """
    file, classifier = Input.of(text), Classifier.load(Path(model))
    if output:
        require_writable(Path(output), [file.path])
        require_corrections_kept(Path(output), file)
    tagged = _Tagger(tagger, file.language, workers)

    def classified() -> Iterator[tuple[Sentence, float]]:
        for text in map(tagged, prepared_parts(file.read_in_parts(pretokenized), split=True)):
            if classifier.sources and not set(classifier.sources) <= set(projected_languages(text)):
                raise TrigpointError(f"lacks features from {', '.join(classifier.sources)}", file.path)
            yield from zip(*classifier.annotate(text.sentences), strict=True)

    found = classified()
    if queue is not None:
        found = iter(nlargest(queue, (own for own in found if not is_corrected(own[0])), key=lambda own: own[1]))
    if output is None:
        return [sentence for sentence, _ in found]
    write_conllu(Path(output), (sentence for sentence, _ in found))
    return Deferred(lambda: Input("", Path(output), "conllu").read().sentences)


class _Tagger:
    """Tags say which words are verbs, so even surface features need them."""

    def __init__(self, model: File | None, language: str, workers: int | None) -> None:
        self._load = cache(partial(saved_parser, Path(model), language, worker_count(workers))) if model else None

    def __call__(self, text: Text) -> Text:
        sentences = list(text.sentences)
        if untagged := [row for row, sentence in enumerate(sentences) if set(sentence.upos) == {BLANK}]:
            if not self._load:
                cause = "has sentences without UPOS tags; give --tagger a model from `train` or `project --save-model`"
                raise TrigpointError(cause, text.path, sentences[untagged[0]].line)
            bare = [Sentence.of(sentences[row].form) for row in untagged]
            for row, parsed in zip(untagged, self._load()(bare), strict=True):
                tagged = replace(sentences[row], upos=parsed.upos)
                sentences[row] = tagged if is_corrected(tagged) else restamped(tagged, "tags")
        return replace(text, sentences=sentences)


def projected_languages(text: Text) -> list[str]:
    names = {name.rpartition(".")[0] for sentence in text.sentences for name in source_features(sentence.misc[0])}
    if not names:
        raise TrigpointError("has no projected features; make it with `project --source-features`", text.path)
    return sorted(names)


def _labels(points: Points, text: Text) -> Ints:
    """A sentence with a tree and no marks, such as a corrected one, has the arguments of its tree."""
    scheme = scheme_of(text)
    marked, from_trees = (points.labels(text.sentences, replace(scheme, reads_marks=own)) for own in (True, False))
    return np.where(
        np.array([s.has_heads and not s.has_marks for s in text.sentences], bool)[points.row], from_trees, marked
    )
