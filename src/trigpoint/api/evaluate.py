"""Scoring an output against a reference."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from trigpoint.api.settings import ArgumentTables, File, argument_tables
from trigpoint.corpus.brackets import TreeTuple
from trigpoint.corpus.choices import Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Side, require_equal_lengths
from trigpoint.corpus.rows import merged
from trigpoint.corpus.schemes import scheme_of
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.files import require_writable
from trigpoint.formats.inputs import LINK_FORMATS, TREE_FORMATS, Input, format_of, open_corpus
from trigpoint.formats.link_files import MANY_LINKS, looks_one_based, read_links
from trigpoint.formats.spool import SHARD_ROWS
from trigpoint.formats.tree_files import in_step, names_languages, stream_tuples
from trigpoint.scores.brackets import score_tuples
from trigpoint.scores.counts import Figures
from trigpoint.scores.links import score_links
from trigpoint.scores.significance import paired_p_value
from trigpoint.scores.syntax import SyntaxCounts
lazy from trigpoint.experiments.plots import plot_reliability, save_plot


def evaluate(
    gold: File,
    output: File,
    *,
    against: File | None = None,
    format: Format | None = None,
    gold_base: int | None = None,
    obliques: bool = False,
    argument_table: File | ArgumentTables | None = None,
    plot: File | None = None,
) -> Figures:
    """Score links, brackets, or arguments, trees, tags and spans, in percent.

    Args:
        gold: The reference.
        output: What is scored.
        against: A second output. Adds its F for arguments, and the p-value of the difference.
        format: The format of both, if their names do not tell. Unknown names are read as Pharaoh links.
        gold_base: Whether a Pharaoh reference counts from 0 or 1. Needed only if it has no index 0.
        obliques: Count oblique arguments too. Treebanks disagree about them.
        argument_table: A TOML file whose tables `[gold]` and `[output]` say which relations are arguments.
        plot: Draw how well the arguments' confidences are calibrated, into this PNG, SVG or PDF file.
    """
    paths = Path(gold), Path(output)
    kinds = [format or format_of(path, format_of(other, "pharaoh")) for path, other in (paths, paths[::-1])]
    if (against or plot) and kinds[0] in (*LINK_FORMATS, *TREE_FORMATS):
        raise TrigpointError("--against and --plot are about arguments, which this format does not hold", paths[0])
    if plot:
        require_writable(Path(plot), paths)
    if all(kind in LINK_FORMATS for kind in kinds):
        return _evaluate_links(*paths, format, gold_base)
    if all(kind in TREE_FORMATS for kind in kinds):
        return score_tuples(_paired_tuples(Input("", paths[0], kinds[0]), Input("", paths[1], kinds[1])))
    tables = argument_tables(argument_table, ["gold", "output"])
    counts = _syntax_counts(Input("", paths[0], kinds[0]), Input("", paths[1], kinds[1]), obliques, tables)
    if not (figures := counts.figures()):
        raise TrigpointError(f"has no annotation to compare with that of {paths[1]}", paths[0])
    if against:
        other = _syntax_counts(Input("", paths[0], kinds[0]), Input("", Path(against), kinds[1]), obliques, tables)
        figures |= {"F of the other": other.arguments.f, "p": paired_p_value(counts.by_row, other.by_row)}
    if plot:
        save_plot(plot_reliability(counts.judged), Path(plot))
    return figures


def _syntax_counts(gold: Input, output: Input, obliques: bool, tables: ArgumentTables) -> SyntaxCounts:
    with open_corpus([gold, output]) as corpus:
        expected, found = corpus.shard(corpus.sample(SHARD_ROWS, 0) if corpus.is_large else None).sides()
        schemes = scheme_of(expected.text, tables.get("gold")), scheme_of(found.text, tables.get("output"))
        shards = (shard.sides() for shard in corpus.shards()) if corpus.is_large else [[expected, found]]
        return SyntaxCounts(*schemes, obliques).add_all(pair for sides in shards for pair in _pairs(*sides))


def _pairs(gold: Side, output: Side) -> Iterator[tuple[Sentence, Sentence]]:
    """A row that the output lacks counts as unannotated."""
    for gold_row, row in zip(gold.rows, output.rows, strict=True):
        expected = merged(gold_row)
        found = merged(row) if row else Sentence.of(expected.form)
        _require_same_words(expected.form, found.form, (gold.text.path, expected.line), (output.text.path, found.line))
        yield expected, found


def _require_same_words(
    expected: Sequence[str], found: Sequence[str], gold: tuple[Path, int], own: tuple[Path, int]
) -> None:
    if found != expected:
        pairs = zip((*map(repr, expected), "the end"), (*map(repr, found), "the end"), strict=False)
        place, (word, other) = next((n, pair) for n, pair in enumerate(pairs, 1) if pair[0] != pair[1])
        raise TrigpointError(f"has {other} as word {place}, where line {gold[1]} of {gold[0]} has {word}", *own)


def _paired_tuples(gold: Input, output: Input) -> Iterator[tuple[TreeTuple, TreeTuple]]:
    """The two may as well be two annotators' files."""
    files = (one if names_languages(one) else replace(one, language="all") for one in (gold, output))
    for expected, found in in_step([(one.path, stream_tuples([one], None)) for one in files]):
        if unknown := found.trees.keys() - expected.trees.keys():
            raise TrigpointError(f"has {min(unknown)}, which {gold.path} lacks", output.path)
        for language, tree in found.trees.items():
            places = ((file.path, own.line_of(language)) for file, own in ((gold, expected), (output, found)))
            _require_same_words(expected.trees[language].words, tree.words, *places)
        yield expected, found


def _evaluate_links(gold: Path, output: Path, kind: Format | None, base: int | None) -> Figures:
    expected, found = read_links(gold, kind, base=base or 0), read_links(output, kind)
    is_pharaoh = (kind or format_of(gold, "pharaoh")) == "pharaoh"
    if base is None and is_pharaoh and looks_one_based(expected) and len(found.first) and not looks_one_based(found):
        raise TrigpointError("has no index 0, so it looks 1-based; say which it is with --gold-base 1 or 0", gold)
    if looks_one_based(found) and len(found.first) > MANY_LINKS and not looks_one_based(expected):
        raise TrigpointError(
            "has no index 0, so it looks 1-based; `trigpoint convert --links-base 1` mends that", output
        )
    if len(expected) != len(found):  # NAACL files do not show empty rows at their end
        rows = max(len(expected), len(found))
        expected, found = read_links(gold, kind, base=base or 0, rows=rows), read_links(output, kind, rows=rows)
    require_equal_lengths([(gold, len(expected)), (output, len(found))])
    return score_links(expected, found)
