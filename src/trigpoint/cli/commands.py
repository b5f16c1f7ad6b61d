"""The commands. Each is one call of the Python API."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

import trigpoint
from trigpoint.cli import classifier, treebank, workbench
from trigpoint.cli import options as o
from trigpoint.cli.display import print_figures
from trigpoint.corpus.choices import DEFAULT_ENCODER, Format, Method, Symmetrisation

app = App(
    name="trigpoint",
    help="Syntax for a language that has no tools, but has translations. Inputs are given as LANG=FILE.",
    default_parameter=Parameter(negative=()),
    suppress_keyboard_interrupt=False,
)
app.command(classifier.app)
app.command(treebank.app)
app.command(workbench.open_, name="open")
app.command(workbench.search)
app.command(workbench.draw)


@app.command
def demo(*, method: Method = "learn") -> None:
    """Project onto the built-in Dutch sample and show the result. Downloads nothing."""
    print(trigpoint.demo(method=method))


@app.command
def align(
    *texts: str,
    output: o.Output,
    pretokenized: o.Pretokenized = False,
    symmetrize: Symmetrisation = "auto",
    scores: bool = False,
    gold: Path | None = None,
    links_base: o.LinksBase = 0,
    model: Path | None = None,
    save_model: o.SaveModel = None,
    formats: o.Formats = (),
    output_format: o.OutputFormat = None,
    encoder: o.Encoder = DEFAULT_ENCODER,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    seed: o.Seed = 0,
) -> None:
    """Link the words of two parallel texts.

    Args:
        texts: Two texts, each as LANG=FILE. Any further ones help by triangulation.
        symmetrize: How to combine the two directions.
        scores: Write each link's probability, as in 3-4:0.981.
        gold: Links for some of the rows, to learn from.
        model: Align with this saved aligner.
    """
    trigpoint.align(
        o.inputs(texts, formats), output, pretokenized=pretokenized, symmetrize=symmetrize, scores=scores, gold=gold,
        links_base=links_base, model=model, save_model=save_model, output_format=output_format, encoder=encoder,
        workers=workers, scheduler=scheduler, seed=seed,
    )  # fmt: skip


@app.command
def align_sentences(
    *documents: str,
    output: o.Output,
    presplit: o.Presplit = False,
    encoder: o.Encoder = DEFAULT_ENCODER,
    workers: o.Workers = None,
    seed: o.Seed = 0,
) -> None:
    """Split translations into sentences and align them. A .tsv output is a table; any other gets [0, 1]:[2].

    Args:
        documents: For each language a document or a folder of them, as LANG=FILE.
    """
    trigpoint.align_sentences(documents, output, presplit=presplit, encoder=encoder, workers=workers, seed=seed)


@app.command
def join(*texts: str, output: o.Output, formats: o.Formats = ()) -> None:
    """Put parallel texts into one table, or join two bitexts on the language that they share.

    Args:
        texts: Each as LANG=FILE; for two bitexts, both sides of one and then of the other.
    """
    trigpoint.join(o.inputs(texts, formats), output)


@app.command
def project(
    *,
    source: Annotated[list[str], Parameter(name=["--source", "-s"])],
    target: Annotated[str, Parameter(name=["--target", "-t"])],
    output: o.Output,
    method: Method = "learn",
    agree: int | None = None,
    parser: Sequence[str] = (),
    links: Sequence[str] = (),
    links_base: o.LinksBase = 0,
    save_links: bool = False,
    source_text: Sequence[str] = (),
    source_features: bool = False,
    corrected: Path | None = None,
    argument_table: o.ArgumentTable = None,
    save_model: o.SaveModel = None,
    pretokenized: o.Pretokenized = False,
    presplit: o.Presplit = False,
    formats: o.Formats = (),
    output_format: o.OutputFormat = None,
    encoder: o.Encoder = DEFAULT_ENCODER,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
    seed: o.Seed = 0,
) -> None:
    """Annotate a text from analysed translations of it.

    Args:
        source: An analysed translation, as LANG=FILE. Repeat it for each.
        target: The text to annotate, as LANG=FILE.
        method: `learn` gives tags, trees and arguments; `vote` and `consensus` give arguments only.
        agree: For `consensus`, how many sources must agree; by default, all.
        parser: Parses a plain-text source, as LANG=MODEL: a Trigpoint model's folder or a spaCy pipeline.
        links: Your own links from a source to the target, as the source's LANG=FILE.
        save_links: Write each source's links to OUTPUT.LANG.links, and any new parses to OUTPUT.LANG.conllu.
        source_text: Tokenised text, as a source's LANG=FILE, to move that source's analyses onto.
        source_features: Note in MISC what the sources say about each word, for the classifier.
        corrected: CoNLL-U with corrected target sentences.
    """
    result = trigpoint.project(
        o.inputs(source, formats), o.inputs([target], formats)[0], output, method=method, agree=agree, links=links,
        links_base=links_base, corrected=corrected, argument_table=argument_table, save_model=save_model,
        source_texts=source_text, source_features=source_features, pretokenized=pretokenized, presplit=presplit,
        parsers=parser, save_links=save_links, output_format=output_format, encoder=encoder, workers=workers,
        scheduler=scheduler, seed=seed,
    )  # fmt: skip
    print(result.summary, file=sys.stderr)


@app.command
def train(
    *treebanks: str,
    output: o.Output,
    epochs: float | None = None,
    argument_table: o.ArgumentTable = None,
    formats: o.Formats = (),
    encoder: o.Encoder = DEFAULT_ENCODER,
    workers: o.Workers = None,
    seed: o.Seed = 0,
) -> None:
    """Train a tagger and parser on gold, projected or partial annotation.

    Args:
        treebanks: One or more, each as LANG=FILE.
        epochs: Passes over the data; by default, chosen from its size.
    """
    trigpoint.train(
        o.inputs(treebanks, formats), output, epochs=epochs, argument_table=argument_table, encoder=encoder,
        workers=workers, seed=seed,
    )  # fmt: skip


@app.command
def annotate(
    model: Path,
    text: str,
    /,
    *,
    output: o.Output,
    pretokenized: o.Pretokenized = False,
    presplit: o.Presplit = False,
    formats: o.Formats = (),
    output_format: o.OutputFormat = None,
    encoder: o.EncoderCopy = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Tag and parse a text with a saved model. Needs no translation.

    Args:
        model: A folder from `train` or `project --save-model`.
        text: The text, as LANG=FILE.
    """
    trigpoint.annotate(
        model, o.inputs([text], formats)[0], output, pretokenized=pretokenized, presplit=presplit,
        output_format=output_format, encoder=encoder, workers=workers, scheduler=scheduler,
    )  # fmt: skip


@app.command
def convert(
    *sources: str,
    output: o.Output,
    pretokenized: o.Pretokenized = False,
    links_base: o.LinksBase = 0,
    argument_table: o.ArgumentTable = None,
    formats: o.Formats = (),
    output_format: o.OutputFormat = None,
) -> None:
    """Write a file in another format.

    Args:
        sources: The file, as LANG=FILE; or several, to be put side by side in a parallel treebank.
    """
    files = o.inputs(sources, formats)
    trigpoint.convert(
        files, output, pretokenized=pretokenized, links_base=links_base, argument_table=argument_table,
        output_format=output_format,
    )  # fmt: skip


@app.command
def evaluate(
    gold: Path,
    output: Path,
    /,
    *,
    as_json: Annotated[bool, Parameter(name="--json")] = False,
    against: Path | None = None,
    obliques: bool = False,
    plot: Path | None = None,
    gold_base: Literal[0, 1] | None = None,
    argument_table: o.ArgumentTable = None,
    format: Format | None = None,
) -> None:
    """Score links, arguments, trees, tags, spans or brackets against a reference, or two annotators' agreement.

    Args:
        gold: The reference.
        output: What is scored.
        as_json: Print JSON instead of a table.
        against: A second output; tests whether the two differ in F for arguments.
        obliques: Count oblique arguments too.
        plot: Draw the calibration of the arguments' confidences into this PNG, SVG or PDF file.
        gold_base: Whether a Pharaoh reference counts from 0 or 1.
        format: The format of both files, if their names do not tell.
    """
    figures = trigpoint.evaluate(
        gold, output, against=against, obliques=obliques, plot=plot, gold_base=gold_base,
        argument_table=argument_table, format=format,
    )  # fmt: skip
    if as_json:
        print(json.dumps(figures))
    else:
        print_figures(figures)


@app.command
def experiment(settings: Path, /, *, output: o.Output, workers: o.Workers = None) -> None:
    """Rerun the 2008 paper's Tables 1 to 5. Writes an HTML report, and JSON beside it.

    Args:
        settings: A TOML file that names the data.
    """
    print(*trigpoint.experiment(settings, output, workers=workers), sep="\n\n")
