"""An MMAX2 project as tuples: sentence markables are lines, and all others brackets."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, groupby, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from trigpoint.corpus.brackets import MAX_DEPTH, Bracket, Phrase, Tree, TreeTuple, cross, pieces_of
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import MAX_WORDS, Row
from trigpoint.formats.mmax2_folder import PHRASES
from trigpoint.formats.mmax2_project import Markable, Word, read_project
from trigpoint.formats.mmax2_words import bare_tree, is_placeholder, row_of
from trigpoint.formats.plain import require_within_limit

_SENTENCE_LEVEL = re.compile(r"(sentence|sent|utterance|segment)s?(_level)?", re.IGNORECASE)
_NO_VALUE = ("", "empty", "none")
_NUMBER = re.compile(r"[0-9]{1,9}")


@dataclass
class _Line:
    start: int
    end: int
    markable: Markable | None = None
    inside: list[Markable] = field(default_factory=list)


class _Constituent(NamedTuple):
    pieces: Phrase
    ranks: Sequence[int]  # of the pieces among the line's brackets; this decides between equal spans
    exported_index: str
    link: str
    label: str


def read_mmax2(path: Path, language: str, losses: Counter[str]) -> Iterator[tuple[TreeTuple, dict[str, Row]]]:
    """Each tuple, with the sentences of its lines. `language` is used only if the project names none."""
    project = read_project(path, losses)
    sentences = [one for one in project.markables if _SENTENCE_LEVEL.fullmatch(one.level)]
    is_parallel = any({"language", "tuple"} <= one.attributes.keys() for one in sentences)
    if not (is_parallel or language):
        raise TrigpointError("does not name its language; give it as LANG=FILE", path)
    lines = _lines(sentences, project.size, is_parallel, losses)
    _share_out([one for one in project.markables if not _SENTENCE_LEVEL.fullmatch(one.level)], lines, losses)
    for markable in project.markables:
        _count_attributes(markable, is_parallel, losses)
    spellings = {name.lower(): name for name in project.spellings} | {name: name for name in project.spellings}
    upcoming = project.words()  # the lines follow each other without gaps
    for number, own in enumerate(_parallel(lines, spellings) if is_parallel else ({language: one} for one in lines), 1):
        trees, constituents, rows, all_words = {}, {}, {}, list[Word]()
        for name, line in own.items():
            all_words += (held := list(islice(upcoming, min(line.end - line.start, MAX_WORDS + 1))))
            require_within_limit(line.end - line.start, project.words_path, held[0].line)
            places = [place for place, word in enumerate(held, line.start) if not is_placeholder(word)]
            words = [held[place - line.start] for place in places]
            trees[name], constituents[name] = bare_tree(words), _constituents(line, places, is_parallel, losses)
            rows[name] = row_of(words, project.words_path, losses)
        indices = _indices(constituents, losses)
        trees = {name: _bracketed(trees[name], constituents[name], indices[name], spellings) for name in trees}
        yield TreeTuple(trees, _comments(all_words, number)), rows
    _count_torn_links(lines, is_parallel, losses)


def _lines(sentences: list[Markable], size: int, is_parallel: bool, losses: Counter[str]) -> list[_Line]:
    """Words outside every sentence are never lost: they make a line, or in a tuple join the line before them."""
    lines, end = list[_Line](), 0
    for markable in sorted(sentences, key=lambda one: (one.extent[0], -one.extent[1])):
        if markable.extent[0] < end:
            losses["sentences that overlap another"] += 1
            continue
        lines += [_Line(end, markable.extent[0])] * (end < markable.extent[0] and not is_parallel)
        lines.append(_Line(markable.extent[0] if lines else 0, markable.extent[1], markable))
        end = markable.extent[1]
    lines += [_Line(end, size)] * (end < size and not is_parallel)
    for line, following in pairwise([*lines, _Line(size, size)]):
        line.end = following.start
    return lines


def _share_out(markables: list[Markable], lines: list[_Line], losses: Counter[str]) -> None:
    for markable in markables:
        start, end = markable.extent
        line = lines[bisect_right(lines, start, key=lambda line: line.start) - 1]
        if end <= line.end:
            line.inside.append(markable)
        else:
            losses["markables that span several sentences"] += 1


def _parallel(lines: list[_Line], spellings: Mapping[str, str]) -> list[dict[str, _Line]]:
    tuples = list[dict[str, _Line]]()
    marked = [(line.markable, line) for line in lines if line.markable]
    for number, group in groupby(marked, lambda pair: pair[0].attributes.get("tuple", "").strip()):
        own = dict[str, _Line]()
        for markable, line in group:
            name = markable.attributes.get("language", "").strip()
            if not (number and re.fullmatch(r"[\w-]+", name)):
                raise TrigpointError("a sentence needs a tuple and a language code", markable.path, markable.line)
            if own.setdefault(spellings.get(name, name), line) is not line:
                raise TrigpointError(f"tuple {number} has {name} twice", markable.path, markable.line)
        if tuples and own.keys() != tuples[0].keys():
            cause = f"tuple {number} has {', '.join(own)}, but the first has {', '.join(tuples[0])}"
            raise TrigpointError(cause, markable.path, markable.line)
        tuples.append(own)
    return tuples


def _constituents(line: _Line, places: list[int], is_parallel: bool, losses: Counter[str]) -> list[_Constituent]:
    """Of markables that cross, the one that starts first is kept."""
    kept, depths = list[_Constituent](), Counter[int]()
    position = {place: number for number, place in enumerate(places)}
    for markable in sorted(line.inside, key=lambda one: (one.extent[0], -one.extent[1])):
        values = markable.attributes if is_parallel and markable.level == PHRASES else {"label": markable.level}
        written = [[position[place] for place in range(*piece) if place in position] for piece in markable.pieces]
        words = [word for piece in written for word in piece]
        ranks = [int(rank) for rank in _NUMBER.findall(values.get("order", ""))]
        if len(ranks) == len(written) and all(written) and words == sorted(set(words)):
            pieces = tuple((piece[0], piece[-1] + 1) for piece in written)  # so that pieces which touch stay apart
        else:
            pieces, ranks = pieces_of(words), []
        if not pieces:
            losses["markables on empty lines"] += 1
        elif any(cross(piece, other) for one in kept for other in one.pieces for piece in pieces):
            losses["markables that cross another"] += 1
        elif max(depths[word] for word in words) == MAX_DEPTH:
            losses["markables that are nested too deeply"] += 1
        else:
            depths.update(set(words))
            index, link, label = (" ".join(values.get(name, "").split()) for name in ("index", "link", "label"))
            kept.append(_Constituent(pieces, ranks, index, link, label))
    return kept


def _indices(constituents: Mapping[str, list[_Constituent]], losses: Counter[str]) -> dict[str, list[int]]:
    """The links decide which constituents share an index. The exported index is kept where they allow it."""
    groups = defaultdict[object, dict[str, int]](dict)
    for language, own in constituents.items():
        for place, one in enumerate(own):
            is_linked, is_second = one.link not in _NO_VALUE, language in groups.get(one.link, ())
            losses["links within one language"] += is_second
            groups[one.link if is_linked and not is_second else (language, place)][language] = place
    numbered, unnumbered = dict[int, dict[str, int]](), []
    for group in sorted(groups.values(), key=len, reverse=True):
        hints = (constituents[language][place].exported_index for language, place in group.items())
        free = [int(hint) for hint in hints if _NUMBER.fullmatch(hint) and int(hint) not in numbered]
        if free:
            numbered[free[0]] = group
        else:
            unnumbered.append(group)
    numbered |= zip((number for number in count(1) if number not in numbered), unnumbered, strict=False)
    indices = {language: [0] * len(own) for language, own in constituents.items()}
    for number, group in numbered.items():
        for language, place in group.items():
            indices[language][place] = number
    return indices


def _bracketed(tree: Tree, constituents: list[_Constituent], indices: list[int], spellings: Mapping[str, str]) -> Tree:
    ranked = [
        ((start, -end, not one.ranks, rank), Bracket(start, end, index))
        for one, index in zip(constituents, indices, strict=True)
        for (start, end), rank in zip(one.pieces, one.ranks or [0] * len(one.pieces), strict=True)
    ]
    brackets = tuple(bracket for _, bracket in sorted(ranked, key=lambda pair: pair[0]))
    labels = {index: spellings.get(one.label, one.label) for one, index in zip(constituents, indices, strict=True)}
    return replace(tree, brackets=brackets, labels={b.number: labels[b.number] for b in brackets if labels[b.number]})


def _comments(words: Sequence[Word], number: int) -> tuple[str, ...]:
    text = next((word.attributes["comments"] for word in words if "comments" in word.attributes), f"# id = {number}")
    return tuple(line if line.startswith("#") else f"# {line}" for line in text.split("\n") if line)


def _count_attributes(markable: Markable, is_parallel: bool, losses: Counter[str]) -> None:
    carried = ("index", "order", "link", "label") if markable.level == PHRASES else ("language", "tuple")
    for name, value in markable.attributes.items():
        if value not in _NO_VALUE and not (is_parallel and name in carried):
            is_relation = re.fullmatch(r"set_\d+|((\w+:)?markable_\d+;?)+", value)
            losses["set memberships and pointers" if is_relation else "attributes of markables"] += 1


def _count_torn_links(lines: list[_Line], is_parallel: bool, losses: Counter[str]) -> None:
    memberships = {
        (one.attributes["link"], line.markable.attributes.get("tuple"))
        for line in lines
        for one in line.inside
        if is_parallel and line.markable and one.attributes.get("link", "") not in _NO_VALUE
    }
    losses["links between different tuples"] += len(memberships) - len({link for link, _ in memberships})
