"""Training a tagger and parser, and annotating text with it."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from trigpoint.api.settings import ArgumentTables, File, argument_tables, require_seed, sentence_format
from trigpoint.corpus.choices import DEFAULT_ENCODER, Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.schemes import scheme_of
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.shards import worker_count
from trigpoint.formats.files import require_writable
from trigpoint.formats.inputs import Input, write_sentences
from trigpoint.formats.stored import require_replaceable
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.parser import Parser
from trigpoint.models.states import SYNTAX_DEPTHS, load_encoder, reopen_encoder
from trigpoint.models.supervised import annotate_sentences, train_parser
from trigpoint.text.rows import prepared_sentences

log = logging.getLogger(__name__)


def train(
    inputs: Sequence[str | Input],
    output: File,
    *,
    epochs: float | None = None,
    argument_table: File | ArgumentTables | None = None,
    encoder: str | None = DEFAULT_ENCODER,
    workers: int | None = None,
    seed: int = 0,
) -> None:
    """Train one tagger and parser on gold, projected or partial annotation in any number of languages.

    Args:
        inputs: The treebanks, each as `LANG=FILE`.
        output: The folder to save the model in.
        epochs: Passes over the data; by default, chosen from its size.
        argument_table: A TOML file that says, for some languages, which relations are arguments.
        encoder: A Hugging Face name or a local folder, or `none` to use nothing pretrained.
        workers: Threads; by default, one for each core.
        seed: Chooses samples and initial weights.
    """
    require_seed(seed)
    require_replaceable(Path(output))
    files, threads = [Input.of(one) for one in inputs], worker_count(workers)
    if not files or (epochs is not None and not 0 < epochs <= 1_000):
        raise TrigpointError("training needs a treebank, as LANG=FILE, and more than 0 and at most 1,000 epochs")
    tables = argument_tables(argument_table, [one.language for one in files])
    texts = [_annotated_part(one.read()) for one in files]
    schemes = [scheme_of(text, tables.get(text.language)) for text in texts]
    for text, scheme in zip(texts, schemes, strict=True):
        if scheme.name != schemes[0].name:
            raise TrigpointError(
                f"is in the scheme {scheme.name}, but {texts[0].path} is in {schemes[0].name}", text.path
            )
    loaded = load_encoder(encoder_name(encoder), SYNTAX_DEPTHS, threads)
    train_parser(texts, schemes, loaded, epochs, threads, seed).save(Path(output))


def annotate(
    model: File,
    text: str | Input,
    output: File | None = None,
    *,
    pretokenized: bool = False,
    presplit: bool = False,
    encoder: str | None = None,
    output_format: Format | None = None,
    workers: int | None = None,
) -> list[Sentence]:
    """Tag and parse a text with a saved model. Earlier tags and trees are replaced, except in corrected sentences.

    Args:
        model: A folder from `train` or from `project --save-model`.
        text: The text, as `LANG=FILE`.
        output: Where to write the annotated text.
        pretokenized: Split plain text at ASCII spaces only.
        presplit: Never split a line of plain text into sentences.
        encoder: A local copy of the model's encoder, if it is not where the model says.
        output_format: The output's format, if its name does not tell.
        workers: Threads; by default, one for each core.
    """
    file, threads = Input.of(text), worker_count(workers)
    if output:
        kind = sentence_format(Path(output), output_format)
        require_writable(Path(output), [file.path])
    parser = Parser.load(Path(model))
    sentences = prepared_sentences(file.read(pretokenized=pretokenized), split=not presplit)
    loaded = reopen_encoder(parser.encoder, encoder, parser.state_size, threads)
    sentences = annotate_sentences(parser, file.language, sentences, loaded, threads)
    if output:
        write_sentences(Path(output), sentences, kind)
    return sentences


def _annotated_part(text: Text) -> Text:
    if not (sentences := [sentence for sentence in text.sentences if sentence.is_annotated]):
        raise TrigpointError("has no trees, tags or Arg marks to learn from", text.path)
    return replace(text, sentences=sentences)
