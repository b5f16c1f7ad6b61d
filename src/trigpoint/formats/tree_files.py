"""Bracketed trees in any of their formats, as tuples."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import batched, chain
from pathlib import Path

from trigpoint.corpus.brackets import Tree, TreeTuple, with_links
from trigpoint.corpus.choices import Format
from trigpoint.corpus.constituents import lean_tree
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Side, Text, require_equal_lengths
from trigpoint.corpus.rows import merged
from trigpoint.corpus.schemes import scheme_of
from trigpoint.corpus.sentence import BLANK, Row, Sentence
from trigpoint.formats.files import report_losses, require_writable, write_chunks
from trigpoint.formats.inputs import TREE_FORMATS, Input, open_corpus
from trigpoint.formats.lean import read_lean, write_lean
from trigpoint.formats.mmax2_export import write_mmax2
from trigpoint.formats.mmax2_import import read_mmax2
from trigpoint.formats.penn import format_penn, read_penn
from trigpoint.formats.spool import SHARD_ROWS, Corpus, Shard
from trigpoint.formats.tiger import as_tuples, read_aligned, read_tiger, tree_files, write_aligned, write_tiger
from trigpoint.formats.xml import root_name

type Entry = tuple[TreeTuple, Mapping[str, Row]]  # with the sentences behind the lines, where they came with any


def read_tuples(inputs: Sequence[Input], *, pretokenized: bool = False, brackets: bool = True) -> list[TreeTuple]:
    return list(stream_tuples(inputs, None, pretokenized=pretokenized, brackets=brackets))


def stream_tuples(
    inputs: Sequence[Input], output: Path | None, *, pretokenized: bool = False, brackets: bool = True
) -> Iterator[TreeTuple]:
    """The inputs side by side. With `brackets`, dependency trees become lean ones; without, only words are kept.

    A file with several languages gives all of them, with their links, unless its `Input` names one. Only MMAX2
    projects and TreeAligner files are read whole.
    """
    parts = _parts(inputs, output, pretokenized, brackets, False)
    for own in side_by_side([(path, (own for own, _ in entries)) for path, entries in parts]):
        yield (
            own if brackets else replace(own, trees={name: Tree(t.words, tags=t.tags) for name, t in own.trees.items()})
        )


def _parts(
    inputs: Sequence[Input], output: Path | None, pretokenized: bool, brackets: bool, keeps_rows: bool
) -> list[tuple[Path, Iterable[Entry]]]:
    """Each file of trees, and then all the other inputs, joined and in shards."""
    texts = _texts_among(inputs)

    def of_texts() -> Iterator[Entry]:
        with open_corpus(texts, output, pretokenized=pretokenized, keeps_ids=True) as corpus:
            for shard in corpus.shards() if len(corpus) else ():
                yield from _of_sides(shard.sides(), brackets, keeps_rows)

    trees = [(one.path, _read_trees(one, keeps_rows)) for one in inputs if one.kind in TREE_FORMATS]
    return [*trees, *((one.path, of_texts()) for one in texts[:1])]


def side_by_side(parts: Sequence[tuple[Path, Iterable[TreeTuple]]]) -> Iterator[TreeTuple]:
    """Files of equal length, and with no language in common, as one. There is always a first tuple."""
    return map(_joined, in_step(parts))


def in_step[Item](parts: Sequence[tuple[Path, Iterable[Item]]]) -> Iterator[list[Item]]:
    """A tuple from each file at a time. Files that are empty, or of unequal length, are refused."""
    if not parts:
        raise TrigpointError("no input was given")
    streams, done = [iter(tuples) for _, tuples in parts], 0
    while True:
        upcoming = [next(stream, None) for stream in streams]
        if len(row := [own for own in upcoming if own is not None]) < len(parts):
            break
        yield row
        done += 1
    rests = (sum(1 for _ in stream) + (own is not None) for stream, own in zip(streams, upcoming, strict=True))
    require_equal_lengths([(path, done + rest) for (path, _), rest in zip(parts, rests, strict=True)])
    if not done:
        raise TrigpointError("holds no sentences", parts[0][0])


@contextmanager
def corpus_of_texts(inputs: Sequence[Input], output: Path | None, *, pretokenized: bool) -> Iterator[Corpus | None]:
    """None for inputs that are for `read_tuples`: treebanks, and empty ones, which it refuses."""
    if not 0 < len(_texts_among(inputs)) == len(inputs):
        yield None
        return
    with open_corpus(inputs, output, pretokenized=pretokenized) as corpus:
        yield corpus if len(corpus) else None


def bare_tuples(shard: Shard) -> list[TreeTuple]:
    return [own for own, _ in _of_sides(shard.sides(), False, False)]


def convert_trees(inputs: Sequence[Input], path: Path, kind: Format, *, pretokenized: bool) -> None:
    """Only an MMAX2 project can hold the inputs' sentences as well as their brackets."""
    if kind == "mmax2":
        write_mmax2(path, map(_joined_entry, in_step(_parts(inputs, path, pretokenized, True, True))))
    else:
        write_tuples(path, stream_tuples(inputs, path, pretokenized=pretokenized), kind, [one.path for one in inputs])


def _texts_among(inputs: Sequence[Input]) -> list[Input]:
    texts = [one for one in inputs if one.kind not in TREE_FORMATS]
    _require_distinct([one.language for one in texts])
    return texts


def _require_distinct(languages: Sequence[str]) -> None:
    if repeated := [name for name, count in Counter(languages).items() if count > 1]:
        raise TrigpointError(f"two inputs have the language {repeated[0]}")


def write_tuples(path: Path, stream: Iterable[TreeTuple], kind: Format, inputs: Sequence[Path]) -> None:
    if kind == "lean":
        write_lean(path, stream)
        return
    if kind == "mmax2":
        write_mmax2(path, ((own, {}) for own in stream))
        return
    losses, rest = Counter[str](), iter(stream)
    languages = list((first := next(rest)).trees)

    def tuples() -> Iterator[TreeTuple]:
        for own in chain([first], rest):
            losses["comments"] += sum(not comment.startswith("# id =") for comment in own.comments)
            yield own

    trees = (own.trees[languages[0]] for own in tuples())
    if kind == "tiger" and len(languages) > 1:
        for beside in (files := tree_files(path, languages)).values():
            require_writable(beside, inputs)
        write_aligned(path, files, tuples(), losses)
    elif len(languages) > 1:
        raise TrigpointError(f"can hold one language; choose it as in {languages[0]}=FILE", path)
    elif kind == "tiger":
        write_tiger(path, trees, losses)
    else:
        write_chunks(path, (format_penn(tree, losses) for tree in trees))
    report_losses(path, losses)


def words_as_texts(file: Input) -> Iterator[Text]:
    """In parts, one language's sentences where the file holds them, or else its words, with their tags as XPOS."""
    losses = Counter[str]()

    def sentences_of(own: TreeTuple, rows: Mapping[str, Row]) -> Row:
        if len(own.trees) > 1:
            raise TrigpointError(f"has {', '.join(own.trees)}; choose one as LANG=FILE", file.path)
        ((language, tree),) = own.trees.items()
        losses["constituents"] += len(tree.phrases)
        return rows.get(language) or (replace(Sentence.of(tree.words), xpos=tree.tags or (BLANK,) * len(tree.words)),)

    for part in batched(in_step([(file.path, _read_trees(file, True))]), SHARD_ROWS, strict=False):
        yield Text(file.language, file.path, [sentence for (entry,) in part for sentence in sentences_of(*entry)])
    report_losses(file.path, losses)


def names_languages(file: Input) -> bool:
    return file.kind in ("lean", "mmax2") or (file.kind == "tiger" and root_name(file.path) == "treealign")


def _read_trees(file: Input, keeps_rows: bool) -> Iterator[Entry]:
    losses = Counter[str]()
    for entry in _entries(file, losses):
        own, rows = _in_language_of(file, *entry) if file.language else entry
        if not keeps_rows:
            losses["sentences' annotation"] += sum(sentence.is_annotated for row in rows.values() for sentence in row)
        yield own, rows
    report_losses(file.path, losses)


def _entries(file: Input, losses: Counter[str]) -> Iterable[Entry]:
    if file.kind == "mmax2":
        return read_mmax2(file.path, file.language, losses)
    if names_languages(file):
        tuples = read_lean(file.path) if file.kind == "lean" else as_tuples(read_aligned(file.path, losses), losses)
        return ((own, {}) for own in tuples)
    if not file.language:
        raise TrigpointError("does not name its language; give it as LANG=FILE", file.path)
    trees = read_penn(file.path, losses) if file.kind == "penn" else (t for t, _ in read_tiger(file.path, losses))
    return ((TreeTuple(with_links({file.language: tree}, []), (f"# id = {n}",)), {}) for n, tree in enumerate(trees, 1))


def _in_language_of(file: Input, own: TreeTuple, rows: Mapping[str, Row]) -> Entry:
    if file.language not in own.trees:
        raise TrigpointError(f"has {', '.join(own.trees)}, but no {file.language}; leave out LANG= for all", file.path)
    kept = {language: row for language, row in rows.items() if language == file.language}
    return replace(own, trees={file.language: own.trees[file.language]}), kept


def _of_sides(sides: Sequence[Side], brackets: bool, keeps_rows: bool) -> Iterator[Entry]:
    derived = {side.text.language for side in sides if brackets and _gives_brackets(side.text, must=not keeps_rows)}

    def tree(sentence: Sentence, language: str) -> Tree:
        return (
            lean_tree(sentence)
            if language in derived
            else Tree(sentence.form, tags=sentence.upos if set(sentence.upos) - {BLANK} else ())
        )

    held = {side.text.language: _rows_with_ids(side) for side in sides if keeps_rows}
    for row, row_id in enumerate(sides[0].ids):
        trees = {side.text.language: tree(merged(side.rows[row]), side.text.language) for side in sides}
        wholes = {language: 1 for language, own in trees.items() if own.brackets}
        rows = {language: own[row] for language, own in held.items()}
        yield TreeTuple(with_links(trees, [wholes]), (f"# id = {row_id}",)), rows


def _rows_with_ids(side: Side) -> list[Row]:
    """A join may reorder a text that has no ids of its own."""
    pairs = zip(side.rows, side.ids, strict=True)
    return [tuple(sentence.with_comment("sent_id", row_id) for sentence in row) for row, row_id in pairs]


def _gives_brackets(text: Text, *, must: bool) -> bool:
    # With a table, an unknown scheme is no error.
    if not any(sentence.has_heads for sentence in text.sentences) or scheme_of(text, {}).is_ud:
        return True
    if must:
        raise TrigpointError("brackets can be derived only from Universal Dependencies, version 2", text.path)
    return False


def _joined_entry(row: Sequence[Entry]) -> Entry:
    return _joined([own for own, _ in row]), {**rows for _, rows in row}


def _joined(row: Sequence[TreeTuple]) -> TreeTuple:
    """Links inside a file are kept, and none arises between files from indices that happen to be equal."""
    if len(row) == 1:
        return row[0]
    _require_distinct([language for own in row for language in own.trees])
    groups = [
        {language: number for language, tree in own.trees.items() if number in tree.phrases}
        for own in row
        for number in {bracket.number for tree in own.trees.values() for bracket in tree.brackets}
    ]
    trees = {language: tree for own in row for language, tree in own.trees.items()}
    has_clash = sum(any(tree.brackets for tree in own.trees.values()) for own in row) > 1
    return replace(row[0], trees=with_links(trees, groups) if has_clash else trees)
