"""One language's line as MMAX2 words.

What MMAX2 does not edit is kept on the words and not on markables, whose values it puts in lower case.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from trigpoint.corpus.brackets import Tree
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import BLANK, Row, Sentence
from trigpoint.formats.conllu import format_sentence, parse_sentence
from trigpoint.formats.mmax2_project import Word
from trigpoint.text.spelling import checksum

_COLUMNS = ("lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_PLACEHOLDER = "∅"  # a markable needs a word, so an empty line has this one


def words_of_line(tree: Tree, row: Row) -> list[tuple[str, dict[str, str]]]:
    """Each word's text and attributes. `row` is empty, or the same words as sentences."""
    attributes = [one for sentence in row for one in _attributes(sentence)] or [{} for _ in tree.words]
    for place, (word, own) in enumerate(zip(tree.words, attributes, strict=True)):
        own |= {"tag": tree.tags[place]} if tree.tags else {}
        own |= {_SPACE: "preserve"} if _tidied(word) != word else {}
    return list(zip(tree.words, attributes, strict=True)) or [(_PLACEHOLDER, {"placeholder": "yes"})]


def is_placeholder(word: Word) -> bool:
    return word.attributes.get("placeholder") is not None and _form(word) == _PLACEHOLDER


def bare_tree(words: Sequence[Word]) -> Tree:
    tags = [word.attributes.get("tag") for word in words]
    return Tree(tuple(map(_form, words)), tags=tuple(tag or BLANK for tag in tags) if any(tags) else ())


def row_of(words: Sequence[Word], path: Path, losses: Counter[str]) -> Row:
    """The sentences that a line was exported from; none if it came from brackets."""
    if not any(word.attributes.get("number") for word in words):
        return ()
    starts = [place for place, word in enumerate(words) if place == 0 or word.attributes.get("number") == "1"]
    ends = [*starts[1:], len(words)]
    return tuple(_sentence(words[start:end], path, losses) for start, end in zip(starts, ends, strict=True))


def _attributes(sentence: Sentence) -> list[dict[str, str]]:
    """A word's `before` and `after` hold the lines of CoNLL-U around it: comments, multiword tokens, empty nodes."""
    words, others = list[dict[str, str]](), list[str]()
    for line in format_sentence(replace(sentence, form=(BLANK,) * len(sentence))).split("\n")[:-2]:
        number, *fields = line.split("\t")
        if number.isdecimal():
            columns = {name: value for name, value in zip(_COLUMNS, fields[1:], strict=True) if value != BLANK}
            words.append({"number": number, **columns} | ({"before": "\n".join(others)} if others else {}))
            others = []
        else:
            others.append(line)
    words[0] |= {"length": str(len(words)), "checksum": _checksum(sentence.form)}  # to notice edits
    words[-1] |= {"after": "\n".join(others)} if others else {}
    return words


def _sentence(words: Sequence[Word], path: Path, losses: Counter[str]) -> Sentence:
    forms, numbers = tuple(map(_form, words)), [str(number) for number in range(1, len(words) + 1)]
    if [word.attributes.get("number") for word in words] != numbers or words[0].attributes.get("length") != numbers[-1]:
        losses["analyses of sentences whose words were added to or removed"] += 1
        comments = tuple(line for line in words[0].attributes.get("before", "").split("\n") if line.startswith("#"))
        return replace(Sentence.of(forms), comments=comments).without_comment("text")
    block = list[str]()
    for number, word in zip(numbers, words, strict=True):
        own = word.attributes
        line = "\t".join([number, BLANK, *(own.get(name) or BLANK for name in _COLUMNS)])
        block += filter(None, [*own.get("before", "").split("\n"), line, *own.get("after", "").split("\n")])
    try:
        sentence = parse_sentence(block, path, 0)
    except TrigpointError as error:
        cause = str(error).removeprefix(str(path)).partition(": ")[2]
        raise TrigpointError(f"in the sentence that starts here, {cause}", path, words[0].line) from error
    sentence = replace(sentence, form=forms, line=words[0].line)
    return sentence if words[0].attributes.get("checksum") == _checksum(forms) else sentence.without_comment("text")


def _checksum(forms: Sequence[str]) -> str:
    return format(checksum("\n".join(forms)), "x")


def _form(word: Word) -> str:
    is_kept = word.attributes.get(_SPACE) == "preserve" and "\n" not in word.text
    return (word.text if is_kept else _tidied(word.text)) or BLANK


def _tidied(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text).strip(" ")
