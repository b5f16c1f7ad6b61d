"""Converting between formats."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from trigpoint.api.settings import ArgumentTables, File, argument_tables, sentence_format
from trigpoint.corpus.choices import Format
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Sentence
from trigpoint.corpus.spans import has_spans
from trigpoint.formats.files import report_losses, require_writable
from trigpoint.formats.inputs import LINK_FORMATS, TREE_FORMATS, Input, format_of, write_sentences
from trigpoint.formats.link_files import link_format, read_links, write_links
from trigpoint.formats.tree_files import convert_trees, words_as_texts
from trigpoint.text.rows import prepared_parts


def convert(
    sources: str | Input | Sequence[str | Input],
    output: File,
    *,
    output_format: Format | None = None,
    pretokenized: bool = False,
    links_base: int = 0,
    argument_table: File | ArgumentTables | None = None,
) -> None:
    """Write a file in another format. What the new format cannot hold is counted and reported.

    Args:
        sources: The file, as `LANG=FILE`; or several, to be put side by side in a parallel treebank.
        output: Where to write it.
        output_format: The output's format, if its name does not tell.
        pretokenized: Split plain text at ASCII spaces only.
        links_base: 1 if the input is a Pharaoh file that counts from 1.
        argument_table: A TOML file that says which functions of XLE or Alpino output are arguments.
    """
    files, path = [Input.of(one) for one in ([sources] if isinstance(sources, str | Input) else sources)], Path(output)
    require_writable(path, [one.path for one in files])
    if (kind := output_format or format_of(path)) in TREE_FORMATS:
        convert_trees(files, path, kind, pretokenized=pretokenized)
    elif len(files) != 1:
        raise TrigpointError("can be made from one input only; a .lean, TIGER-XML or .mmax file can hold several", path)
    elif files[0].kind in LINK_FORMATS:
        links = read_links(files[0].path, files[0].kind, base=links_base)
        write_links(path, links.in_pieces(), link_format(path, output_format), None, scores=False, marks=True)
    else:
        functions = argument_tables(argument_table, [files[0].language]).get(files[0].language)
        _convert_sentences(files[0], path, sentence_format(path, output_format), pretokenized, functions)


def _convert_sentences(
    file: Input, path: Path, kind: Format, pretokenized: bool, functions: Mapping[str, str] | None
) -> None:
    losses = Counter[str]()

    def converted() -> Iterator[Sentence]:
        parts = words_as_texts(file) if file.kind in TREE_FORMATS else file.read_in_parts(pretokenized, functions)
        for text in parts if kind in (file.kind, "text") else prepared_parts(parts, split=False):
            if kind != "conllu":
                losses["sentences' annotation"] += sum(
                    s.is_annotated or (kind == "text" and has_spans(s)) for s in text.sentences if len(s)
                )
            yield from text.sentences

    write_sentences(path, converted(), kind)
    report_losses(path, losses)
