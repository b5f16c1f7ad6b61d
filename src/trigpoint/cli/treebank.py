"""The `treebank` commands. Each is one call of the Python API."""

from pathlib import Path

from cyclopts import App

import trigpoint
from trigpoint.cli import options as o
from trigpoint.corpus.choices import DEFAULT_CYCLES, DEFAULT_ENCODER, Bootstrapping

app = App(name="treebank", help="Build a phrase-aligned corpus from about a hundred bracketed tuples.")


@app.command
def bootstrap(
    seed_file: Path,
    /,
    *texts: str,
    output: o.Output,
    cycles: int = DEFAULT_CYCLES,
    method: Bootstrapping = "agreement",
    pretokenized: o.Pretokenized = False,
    formats: o.Formats = (),
    encoder: o.Encoder = DEFAULT_ENCODER,
    workers: o.Workers = None,
    seed: o.Seed = 0,
) -> None:
    """Learn parsers and phrase links from a seed and unlabelled translations. An interrupted run resumes.

    Args:
        seed_file: The bracketed and linked tuples.
        texts: Unlabelled parallel text in each of the seed's languages, as LANG=FILE.
        cycles: Rounds of learning from the unlabelled text; 0 learns from the seed alone.
        method: `agreement` weighs each bracket by the other languages; `paper` ranks and filters k-best trees.
    """
    trigpoint.bootstrap_treebank(
        seed_file, o.inputs(texts, formats), output, cycles=cycles, method=method, pretokenized=pretokenized,
        encoder=encoder, workers=workers, seed=seed,
    )  # fmt: skip


@app.command
def annotate(
    model: Path,
    /,
    *texts: str,
    output: o.Output,
    pretokenized: o.Pretokenized = False,
    formats: o.Formats = (),
    encoder: o.EncoderCopy = None,
    workers: o.Workers = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Bracket one text, or bracket and link parallel texts jointly.

    Args:
        model: A folder from `treebank bootstrap`.
        texts: One or more, each as LANG=FILE.
    """
    files = o.inputs(texts, formats)
    trigpoint.annotate_treebank(
        model, files, output, pretokenized=pretokenized, encoder=encoder, workers=workers, scheduler=scheduler
    )


@app.command
def link(
    *trees: str,
    output: o.Output,
    learn_from: Path | None = None,
    formats: o.Formats = (),
    encoder: o.Encoder = DEFAULT_ENCODER,
    workers: o.Workers = None,
    seed: o.Seed = 0,
) -> None:
    """Link the phrases of trees that you already have.

    Args:
        trees: Penn brackets, TIGER-XML or CoNLL-U, each as LANG=FILE; or one .lean file.
        learn_from: A treebank with links, in the same languages.
    """
    files = o.inputs(trees, formats)
    trigpoint.link_phrases(files, output, learn_from=learn_from, encoder=encoder, workers=workers, seed=seed)


@app.command
def extend(
    treebank: Path,
    text: str,
    /,
    *,
    output: o.Output,
    pretokenized: o.Pretokenized = False,
    formats: o.Formats = (),
    encoder: o.Encoder = DEFAULT_ENCODER,
    workers: o.Workers = None,
    seed: o.Seed = 0,
) -> None:
    """Add a language to a treebank by projecting the others' brackets.

    Args:
        treebank: The treebank.
        text: The new language, as LANG=FILE, with a row for each tuple.
    """
    trigpoint.extend_treebank(
        treebank, o.inputs([text], formats)[0], output, pretokenized=pretokenized, encoder=encoder, workers=workers,
        seed=seed,
    )  # fmt: skip


@app.command
def label(treebank: Path, analysis: str, /, *, output: o.Output, formats: o.Formats = ()) -> None:
    """Carry categories and roles from one language's parser onto the linked brackets of all.

    Args:
        treebank: The treebank.
        analysis: The parser's CoNLL-U, Penn brackets or TIGER-XML, as LANG=FILE.
    """
    trigpoint.label_treebank(treebank, o.inputs([analysis], formats)[0], output)


@app.command
def phrases(treebank: Path, first: str, second: str, /, *, output: o.Output) -> None:
    """Export two languages' linked phrases, with counts, as a Moses phrase table.

    Args:
        treebank: The treebank.
        first: The source language.
        second: The target language.
    """
    trigpoint.phrase_table(treebank, first, second, output)


@app.command
def experiment(
    treebank: Path,
    /,
    *texts: str,
    output: o.Output,
    seed_tuples: int = 188,
    cycles: int = DEFAULT_CYCLES,
    method: Bootstrapping = "paper",
    pretokenized: o.Pretokenized = False,
    formats: o.Formats = (),
    encoder: o.Encoder = DEFAULT_ENCODER,
    workers: o.Workers = None,
    seed: o.Seed = 0,
) -> None:
    """Rerun the paper's Figure 3 and Study A. Writes JSON, and a plot of F by cycle beside it.

    Args:
        treebank: Split into the seed and the test tuples.
        texts: Unlabelled parallel text, as LANG=FILE.
        seed_tuples: How many tuples are the seed.
    """
    tables = trigpoint.treebank_experiment(
        treebank, o.inputs(texts, formats), output, seed_tuples=seed_tuples, cycles=cycles, method=method,
        pretokenized=pretokenized, encoder=encoder, workers=workers, seed=seed,
    )  # fmt: skip
    print(*tables, sep="\n\n")
