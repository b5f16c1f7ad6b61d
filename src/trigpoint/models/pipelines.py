"""Whatever can parse a text by name: a saved Trigpoint model or a spaCy pipeline."""

from collections.abc import Callable, Sequence
from pathlib import Path

from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.stored import is_model
lazy from trigpoint.models.parser import Parser
lazy from trigpoint.models.spacy_pipeline import SpacyPipeline
lazy from trigpoint.models.states import reopen_encoder
lazy from trigpoint.models.supervised import annotate_sentences

Parse = Callable[[Sequence[Sentence]], list[Sentence]]


def saved_parser(folder: Path, language: str, workers: int, encoder_copy: str | None = None) -> Parse:
    parser = Parser.load(folder)
    encoder = reopen_encoder(parser.encoder, encoder_copy, parser.state_size, workers, parser.attention_heads)
    return lambda sentences: annotate_sentences(parser, language, sentences, encoder, workers)


def named_parser(name: str, language: str, workers: int) -> Parse:
    if is_model(Path(name)):
        return saved_parser(Path(name), language, workers)

    return SpacyPipeline(name, language).parse
