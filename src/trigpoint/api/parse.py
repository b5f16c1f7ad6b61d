"""Training a tagger and parser, and annotating text with it."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from trigpoint.api.settings import ArgumentTables, File, argument_tables, require_seed, sentence_format
from trigpoint.api.streaming import Result, resumable
from trigpoint.corpus.choices import DEFAULT_ENCODER, Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.schemes import scheme_of
from trigpoint.corpus.sentence import Sentence
from trigpoint.execution.shards import worker_count
from trigpoint.formats.conllu import format_sentence
from trigpoint.formats.files import require_writable
from trigpoint.formats.fingerprints import model_fingerprint
from trigpoint.formats.inputs import Input, open_corpus, write_sentences
from trigpoint.formats.samples import read_sample
from trigpoint.formats.spool import Shard
from trigpoint.formats.stored import require_replaceable
from trigpoint.models.encoder_files import encoder_name
from trigpoint.models.pipelines import saved_parser
from trigpoint.models.states import SYNTAX_DEPTHS, load_encoder
from trigpoint.models.supervised import MOST_SENTENCES, train_parser
from trigpoint.projection.target import require_corrections_kept
from trigpoint.text.rows import prepared_side, report_empty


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
    texts = [_annotated_part(one, MOST_SENTENCES[False], seed) for one in files]
    schemes = [scheme_of(text, tables.get(text.language)) for text in texts]
    for text, scheme in zip(texts, schemes, strict=True):
        if scheme.name != schemes[0].name:
            raise TrigpointError(
                f"is in the scheme {scheme.name}, but {texts[0].path} is in {schemes[0].name}", text.path
            )
    loaded = load_encoder(encoder_name(encoder), SYNTAX_DEPTHS, threads, glances=True)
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
    scheduler: str | None = None,
) -> Sequence[Sentence]:
    """Tag and parse a text with a saved model. Earlier tags and trees are replaced, except in corrected sentences.

    Args:
        model: A folder from `train` or from `project --save-model`.
        text: The text, as `LANG=FILE`.
        output: Where to write the annotated text.
        pretokenized: Split plain text at ASCII spaces only.
        presplit: Never split a line of plain text into sentences.
        encoder: A local copy of the model's encoder, if it is not where the model says.
        output_format: The output's format, if its name does not tell.
        workers: By default, one for each core.
        scheduler: The address of a Dask scheduler, to which a large corpus's shards are sent.
    """
    file, threads, path = Input.of(text), worker_count(workers), Path(output) if output else None
    kind = sentence_format(path, output_format) if path else "conllu"
    if path:
        require_writable(path, [file.path])
        require_corrections_kept(path, file)
    build = partial(_Annotator, Path(model).absolute(), file.language, encoder, presplit)
    annotator = build(threads)
    with open_corpus([file], path, pretokenized=pretokenized) as corpus:
        if corpus.is_large:
            del annotator  # it has shown that the model loads
            with resumable(path, model_fingerprint(model), file.language, presplit, pretokenized) as run:
                report_empty(file.path, sum(run.work_through(corpus, partial(build, 1), threads, scheduler)))
                return run.sentences(path, kind)
        sentences, empty = annotator.annotate(corpus.shard())
    report_empty(file.path, empty)
    if path:
        write_sentences(path, sentences, kind)
    return sentences


class _Annotator:
    def __init__(self, model: Path, language: str, encoder: str | None, presplit: bool, workers: int) -> None:
        self._parse, self._presplit = saved_parser(model, language, workers, encoder), presplit

    def annotate(self, shard: Shard) -> tuple[list[Sentence], int]:
        """Also counts the empty rows."""
        rows = prepared_side(shard.sides()[0], split=not self._presplit).rows
        return self._parse(list(chain(*rows))), rows.count(())

    def __call__(self, shard: Shard) -> Result:
        sentences, empty = self.annotate(shard)
        return Result(["".join(map(format_sentence, sentences))], empty)


def _annotated_part(file: Input, size: int, seed: int) -> Text:
    """Of a large treebank, a sample of about that size."""
    text = read_sample(file, size, seed, lambda sentence: sentence.is_annotated)
    if not text.sentences:
        raise TrigpointError("has no trees, tags or Arg marks to learn from", text.path)
    return text
