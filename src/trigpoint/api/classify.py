"""The 2008 paper's argument classifier, and active learning with it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from trigpoint.api.settings import File, require_seed
from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.choices import FeatureSet, require_choice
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
from trigpoint.formats.stored import require_replaceable
from trigpoint.models.pipelines import saved_parser
from trigpoint.projection.classifier import Classifier, fit_weights
from trigpoint.projection.points import UNSURE, Points
from trigpoint.projection.source_features import source_features
from trigpoint.text.rows import prepared_sentences

MOST_POINTS = 500_000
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
    texts = [read_tagged(one, tagger, workers) for one in files]
    sources = projected_languages(texts[0]) if features == "sources" else []
    rows, labels = [], []
    for text in texts:
        sentences = [users_part(s) if is_corrected(s) else s for s in text.sentences]
        points = Points.of(sentences)
        own = _labels(points, replace(text, sentences=sentences))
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
) -> list[Sentence]:
    """Mark arguments with a saved classifier.

    With `queue`, only that many sentences are given: the unchecked ones most worth an expert's time, in that order.
    """
    file, classifier = Input.of(text), Classifier.load(Path(model))
    if output:
        require_writable(Path(output), [file.path])
    read = read_tagged(file, tagger, workers, pretokenized=pretokenized)
    if classifier.sources and not set(classifier.sources) <= set(projected_languages(read)):
        raise TrigpointError(f"lacks features from {', '.join(classifier.sources)}", file.path)
    sentences, doubt = classifier.annotate(read.sentences)
    if queue is not None:
        ranked = (sentences[row] for row in np.argsort(-doubt, kind="stable"))
        sentences = [sentence for sentence in ranked if not is_corrected(sentence)][: max(queue, 0)]
    if output:
        write_conllu(Path(output), sentences)
    return sentences


def read_tagged(file: Input, tagger: File | None, workers: int | None, *, pretokenized: bool = False) -> Text:
    """Tags say which words are verbs, so even surface features need them."""
    text = file.read(pretokenized=pretokenized)
    sentences = prepared_sentences(text, split=True)
    untagged = [row for row, sentence in enumerate(sentences) if set(sentence.upos) == {BLANK}]
    if untagged and not tagger:
        cause = "has sentences without UPOS tags; give --tagger a model from `train` or `project --save-model`"
        raise TrigpointError(cause, file.path, sentences[untagged[0]].line)
    if untagged and tagger:
        bare = [Sentence.of(sentences[row].form) for row in untagged]
        for row, parsed in zip(
            untagged, saved_parser(Path(tagger), file.language, worker_count(workers))(bare), strict=True
        ):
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
