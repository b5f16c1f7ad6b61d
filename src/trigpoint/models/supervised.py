"""Training a parser on annotated texts, and running it on new ones."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from trigpoint.corpus.arguments import marked_arguments, marked_unsure
from trigpoint.corpus.columns import Columns
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.provenance import STAMP, is_corrected, stamped, users_part, without
from trigpoint.corpus.schemes import Scheme
from trigpoint.corpus.sentence import NO_HEAD, Sentence, words_of
from trigpoint.corpus.tokens import Tokens
from trigpoint.execution.progress import track
from trigpoint.models.annotations import Annotations
from trigpoint.models.beliefs import OTHER_LANGUAGE, OWN_LANGUAGE, annotated
from trigpoint.models.biaffine import Lesson
from trigpoint.models.compatibility import Compatibility
from trigpoint.models.distribution import initial_embeddings
from trigpoint.models.encoder import Encoder
from trigpoint.models.inventory import OTHER, Inventory, has_features
from trigpoint.models.lexical import Lexicon
from trigpoint.models.parser import Parser
from trigpoint.models.reader import Words

log = logging.getLogger(__name__)

LONGEST_LESSON = 250  # words
MOST_SENTENCES = {True: 20_000, False: 60_000}  # that are learned from, with an encoder and without
_EPOCHS = {True: 10, False: 24}
_LEAST_WORDS, _MOST_WORDS = 60_000, 3_000_000  # seen in training, unless the epochs are given
_SENTENCES_AT_ONCE = 4_000


def words_for(lexicon: Lexicon, language: str, sentences: Sequence[Sentence], encoder: Encoder | None) -> list[Words]:
    tokens = Tokens.of(sentence.form for sentence in sentences)
    whole = Words(lexicon.by_type(tokens, language)[tokens.ids], encoder.encode(tokens) if encoder else None)
    return [whole.cut(start, end) for start, end in pairwise(tokens.offsets.tolist())]


def lessons_of(
    parser: Parser, language: str, sentences: Sequence[Sentence], scheme: Scheme, encoder: Encoder | None
) -> list[Lesson]:
    columns, texts = Columns.of([(s,) for s in sentences]), words_for(parser.lexicon, language, sentences, encoder)
    annotations = Annotations.of(columns, scheme, parser.inventory, whole=True, with_features=has_features(sentences))
    return [parser.lesson(words, annotations[number]) for number, words in enumerate(texts)]


def train_parser(
    texts: Sequence[Text],
    schemes: Sequence[Scheme],
    encoder: Encoder | None,
    epochs: float | None,
    workers: int,
    seed: int,
) -> Parser:
    """Corrected sentences are always among those learned from, and come up three times as often."""
    samples = [_sample(text, MOST_SENTENCES[bool(encoder)] // len(texts), seed) for text in texts]
    if not any(sentence.has_heads for sample in samples for sentence in sample):
        samples = [[_with_flat_tree(sentence) for sentence in sample] for sample in samples]
    functions = {relation: function for scheme in schemes for relation, function in scheme.functions.items()}
    inventory = Inventory.observed(replace(schemes[0], functions=functions), [s for sample in samples for s in sample])
    running_words = [(text.language, words_of(sample)) for text, sample in zip(texts, samples, strict=True)]
    languages, count = list(dict.fromkeys(text.language for text in texts)), sum(len(own) for _, own in running_words)
    parser = Parser.untrained(languages, inventory, Lexicon.of(running_words), encoder, OWN_LANGUAGE, seed)
    if encoder:
        encoder.announce(count)
    else:
        corpus = [
            (text.language, Tokens.of(s.form for s in sample)) for text, sample in zip(texts, samples, strict=True)
        ]
        parser.ensemble.start_from(initial_embeddings(parser.lexicon, corpus, {}, workers))
    lessons = [
        lesson
        for text, sample, scheme in zip(texts, samples, schemes, strict=True)
        for lesson, sentence in zip(lessons_of(parser, text.language, sample, scheme, encoder), sample, strict=True)
        for _ in range(3 if is_corrected(sentence) else 1)
    ]
    parser.ensemble.fit_scale([lesson.words for lesson in lessons[:200]])
    words = epochs * count if epochs else float(np.clip(_EPOCHS[bool(encoder)] * count, _LEAST_WORDS, _MOST_WORDS))
    parser.fit([(lessons, words)], workers)
    parser.compatibility = Compatibility.of(lessons, inventory)
    return parser


def annotate_sentences(
    parser: Parser, language: str, sentences: Sequence[Sentence], encoder: Encoder | None, workers: int
) -> list[Sentence]:
    calibration = parser.calibration if language in parser.languages else OTHER_LANGUAGE
    if not encoder and language not in parser.languages:
        log.warning("The model has no encoder and has learned only %s, not %s", ", ".join(parser.languages), language)
    if encoder:
        encoder.announce(sum(map(len, sentences)))
    written, starts = [], range(0, len(sentences), _SENTENCES_AT_ONCE)
    for start in track(starts, "Annotating", len(starts)):
        shard = sentences[start : start + _SENTENCES_AT_ONCE]
        beliefs = parser.parse(words_for(parser.lexicon, language, shard, encoder), workers)
        bare = [without(own.without_comment(STAMP), ("tags", "features", "tree", "arguments")) for own in shard]
        new = map(stamped, bare, annotated(bare, beliefs, parser.inventory, calibration), strict=True)
        written += [old if is_corrected(old) else own for old, own in zip(shard, new, strict=True)]
    return written


def _sample(text: Text, size: int, seed: int) -> list[Sentence]:
    sentences = [users_part(sentence) if is_corrected(sentence) else sentence for sentence in text.sentences]
    usable = [sentence for sentence in sentences if len(sentence) <= LONGEST_LESSON] or sentences
    if len(usable) < len(sentences):
        log.warning(
            "%s: %d sentences of over %d words are not learned from",
            text.path,
            len(sentences) - len(usable),
            LONGEST_LESSON,
        )
    if len(usable) <= size:
        return usable
    log.info("%s: learning from a sample of %d of its %d sentences", text.path, size, len(usable))
    shuffled = (usable[number] for number in np.random.default_rng(seed).permutation(len(usable)))
    return sorted(shuffled, key=is_corrected, reverse=True)[:size]


def _with_flat_tree(sentence: Sentence) -> Sentence:
    """With no tree anywhere, this is how a model learns what is *not* an argument of the nearest verb."""
    arguments, unsure = marked_arguments(sentence), {word for _, word in marked_unsure(sentence)}
    if not (verbs := sorted({argument.predicate for argument in arguments})):
        return sentence
    nearest = [min(verbs, key=lambda verb: abs(verb - word)) + 1 for word in range(len(sentence))]
    heads = tuple(NO_HEAD if word in unsure else 0 if word in verbs else head for word, head in enumerate(nearest))
    return replace(sentence, head=heads, deprel=(OTHER,) * len(sentence))
