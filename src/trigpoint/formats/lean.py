"""The lean treebank format: a line of indexed brackets for each language. Labels and tags are optional comments."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from trigpoint.corpus.brackets import MAX_DEPTH, Bracket, Tree, TreeTuple
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import read_blocks, write_chunks
from trigpoint.formats.plain import require_within_limit

_LINE = re.compile(r" *([\w-]+)(?: *\t|:\s| {2,}| (?=\[)| *$)")
_ITEM = re.compile(r"\[([^ \t\[\]]*)|\]|((?:\\.|[^ \t\[\]\\])+)|\\")
_EXTRA = re.compile(r"# (labels|tags) ([\w-]+) =(.*)")
_SPECIAL = re.compile(r"[\\\[\] \t]")


def read_lean(path: Path) -> Iterator[TreeTuple]:
    """Every tuple must have the languages of the first."""
    languages: list[str] = []
    for start, block in read_blocks(path):
        found = parse_tuple(block, path, start)
        languages = languages or list(found.trees)
        if odd := set(languages) ^ found.trees.keys():
            verb = "lacks" if min(odd) in languages else "has"
            cause = f"the tuple {verb} {min(odd)}, but the first has {', '.join(languages)}"
            raise TrigpointError(cause, path, start, 1)
        yield found


def write_lean(path: Path, tuples: Iterable[TreeTuple]) -> None:
    write_chunks(path, map(format_tuple, tuples))


def parse_tuple(block: list[str], path: Path, start: int) -> TreeTuple:
    trees, comments, extras = dict[str, Tree](), list[str](), []
    for number, line in enumerate(block, start):
        if extra := _EXTRA.fullmatch(line):
            extras.append((number, extra[1], extra[2], extra[3]))
        elif line.lstrip().startswith("#"):
            comments.append(line.lstrip())
        elif not (match := _LINE.match(line)):
            raise TrigpointError("expected a language code, a tab and the sentence", path, number, 1)
        elif match[1] in trees:
            raise TrigpointError(f"the tuple has {match[1]} twice; is an empty line missing?", path, number, 1)
        else:
            trees[match[1]] = _tree(line, match.end(), path, number)
    if not trees:
        raise TrigpointError("these comments are followed by no sentence", path, start, 1)
    for number, kind, language, text in extras:
        if language not in trees:
            raise TrigpointError(f"the tuple has no language {language}", path, number, 1)
        trees[language] = _with_extra(trees[language], kind, text.split(), path, number)
    return TreeTuple(trees, tuple(comments), start)


def format_tuple(trees: TreeTuple) -> str:
    lines = list(trees.comments)
    for language, tree in trees.trees.items():
        labels = [f"{number}:{_escaped(label)}" for number, label in tree.labels.items()]
        extras = {"labels": labels, "tags": list(map(_escaped, tree.tags))}
        lines += [f"# {kind} {language} = {' '.join(items)}" for kind, items in extras.items() if items]
    lines += [f"{language}\t{' '.join(_items(tree))}" for language, tree in trees.trees.items()]
    return "\n".join([*lines, "\n"])


def _items(tree: Tree) -> list[str]:
    before, after = [""] * len(tree.words), [""] * len(tree.words)
    for start, end, number in tree.brackets:
        before[start] += f"[{number} "
        after[end - 1] += " ]"
    return list(map("".join, zip(before, map(_escaped, tree.words), after, strict=True)))


def _escaped(word: str) -> str:
    return _SPECIAL.sub(lambda match: "\\s" if match[0].isspace() else f"\\{match[0]}", word)


def _unescaped(item: str) -> str:
    return re.sub(r"\\([\\\[\]s])", lambda match: " " if match[1] == "s" else match[1], item) if "\\" in item else item


def _tree(line: str, start: int, path: Path, number: int) -> Tree:
    words, brackets, unclosed = list[str](), list[Bracket](), list[tuple[int, int]]()
    for item in _ITEM.finditer(line, start):
        cause = ""
        if item[2]:
            words.append(_unescaped(item[2]))
        elif item[1] is not None:
            if not re.fullmatch(r"[0-9]{1,9}", item[1]):
                cause = f"{item[0][:20]!r} is no index: write [, a number and a plain space, or \\[ for the character"
            elif any(brackets[place].number == int(item[1]) for place, _ in unclosed):
                cause = f"bracket {item[1]} is inside another with the same index"
            elif len(unclosed) == MAX_DEPTH:
                cause = f"brackets are nested deeper than the limit of {MAX_DEPTH}"
            else:
                unclosed.append((len(brackets), item.start()))
                brackets.append(Bracket(len(words), 0, int(item[1])))
        elif item[0] == "\\" or not unclosed:
            cause = "this ] closes no bracket" if item[0] == "]" else "write \\\\ for a backslash"
        else:
            place, _ = unclosed.pop()
            brackets[place] = brackets[place]._replace(end=len(words))
            cause = "this bracket holds no word" if brackets[place].start == len(words) else ""
        if cause:
            raise TrigpointError(cause, path, number, item.start() + 1)
    if unclosed:
        place, column = unclosed[-1]
        raise TrigpointError(f"bracket {brackets[place].number} is never closed", path, number, column + 1)
    require_within_limit(len(words), path, number)
    return Tree(tuple(words), tuple(brackets))


def _with_extra(tree: Tree, kind: str, items: list[str], path: Path, number: int) -> Tree:
    if kind == "tags":
        if len(items) != len(tree.words):
            raise TrigpointError(f"{len(items)} tags do not fit {len(tree.words)} words", path, number, 1)
        return replace(tree, tags=tuple(map(_unescaped, items)))
    matches = [re.fullmatch(r"([0-9]{1,9}):(.+)", item) for item in items]
    if not all(matches):
        raise TrigpointError("expected labels such as 2:NP", path, number, 1)
    labels, phrases = {int(match[1]): _unescaped(match[2]) for match in matches if match}, tree.phrases
    return replace(tree, labels={index: label for index, label in labels.items() if index in phrases})
