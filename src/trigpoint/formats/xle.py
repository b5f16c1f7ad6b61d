"""XLE's Prolog output: a file for each sentence, with its f-structure and c-structure in all their readings."""

import logging
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.fstructure import FStructure, flattened
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.files import read_lines
from trigpoint.formats.plain import require_within_limit
from trigpoint.formats.prolog import Term, read_term
from trigpoint.formats.xle_readings import choose_reading, holds
from trigpoint.text.tokenizer import Tokenizer

log = logging.getLogger(__name__)

OPENING = "fstructure("
_PRONOUNS = ("pro", "PRO", "null_pro")


def read_xle(path: Path, language: str, functions: Mapping[str, str]) -> Sentence:
    """One reading, on the words that Trigpoint's tokeniser finds in the sentence."""
    text = "\n".join(read_lines(path))
    if (start := text.find(OPENING)) < 0:
        raise TrigpointError(f"is not XLE output: it has no {OPENING}", path, 1)
    term, line = read_term(text, start, path), text.count("\n", 0, start) + 1
    try:
        _, written, _, choices, equivalences, *packed = term
        reading = choose_reading(choices, equivalences)
        constraints, tree = ([fact for _, context, fact in part if holds(context, reading.true)] for part in packed)
        words = Tokenizer(language).sentence(written, line)
        require_within_limit(len(words), path, line)
        if not tree:
            log.warning("%s has no c-structure, so its f-structure cannot be tied to words", path)
        nodes, semforms = _graph(constraints)
        _find_words(nodes, semforms, tree, written, words)
        sentence = flattened(nodes[0], words, functions)
    except TrigpointError:
        raise
    except (
        ValueError,
        TypeError,
        IndexError,
        KeyError,
        AttributeError,
    ) as error:  # well-formed Prolog of another shape
        raise TrigpointError(f"is not an f-structure as XLE writes it ({error})", path, line) from error
    return sentence.with_comment("readings", str(reading.total)).with_comment(
        "selected_readings", str(reading.selected)
    )


def _is(term: Term, functor: str) -> bool:
    return isinstance(term, tuple) and term[0] == functor


def _graph(constraints: list[Term]) -> tuple[Mapping[int, FStructure], dict[FStructure, int]]:
    """The node of each variable, and the id of each node's semantic form. Equal variables are merged first."""
    same: dict[int, int] = {}

    def find(variable: int) -> int:
        while variable in same:
            variable = same[variable]
        return variable

    equations = [fact[1:] for fact in constraints if fact[0] == "eq"]
    for left, right in equations:
        if _is(left, "var") and _is(right, "var") and find(left[1]) != find(right[1]):
            same[find(left[1])] = find(right[1])
    nodes: defaultdict[int, FStructure] = defaultdict(FStructure)
    nodes.update({variable: nodes[find(variable)] for variable in same})
    forms: dict[FStructure, Term] = {}

    def filled(node: FStructure, value: Term) -> FStructure:
        if _is(value, "var"):
            return nodes[value[1]]
        if _is(value, "semform"):
            forms[node] = value
        elif not isinstance(value, tuple | list):
            node.atom = str(value)
        return node

    for left, right in equations:
        if _is(left, "var"):
            filled(nodes[left[1]], right)
        elif _is(left, "attr") and _is(left[1], "var"):
            nodes[left[1][1]].attributes.setdefault(str(left[2]), filled(FStructure(), right))
    for _, member, owner in (fact for fact in constraints if fact[0] == "in_set"):
        nodes[owner[1]].members.append(filled(FStructure(), member))
    semforms = {}
    for node in list(nodes.values()):
        if "PRED" in node.attributes and (form := forms.get(node.attributes["PRED"])):
            node.lemma, semforms[node] = str(form[1]), form[2]
    return nodes, semforms


def _find_words(
    nodes: Mapping[int, FStructure], semforms: dict[FStructure, int], tree: list[Term], written: str, words: Sentence
) -> None:
    """Follow each semantic form down the c-structure to its token, and from the token's offset to a word."""
    facts: defaultdict[str, list[Term]] = defaultdict(list)
    for fact in tree:
        facts[fact[0]].append(fact[1:])
    daughters, leaves = (
        {fact[0]: fact[2:] for fact in facts["subtree"]},
        {fact[0]: fact[2] for fact in facts["terminal"]},
    )
    word_of = _token_words(facts["surfaceform"], written, words)

    def tokens_under(top: int) -> list[int]:
        below = [top]
        for node in below:
            below.extend(daughter for daughter in daughters.get(node, ()) if daughter not in below)
        return sorted(
            {token for node in below for token in leaves.get(node, ()) if token in word_of}, key=word_of.__getitem__
        )

    introduced = {fact[0]: fact[1] for fact in facts["semform_data"]}
    tokens = {node: tokens_under(introduced[number]) for node, number in semforms.items() if number in introduced}
    contentful = {token for node, own in tokens.items() if node.lemma not in _PRONOUNS for token in own}
    for node, own in tokens.items():
        # A null pronoun points at its clause, or at its verb.
        is_null = node.lemma in _PRONOUNS and (
            len(own) > 1 or (contentful.issuperset(own) and "PRED-RESTR" not in node.attributes)
        )
        node.word = word_of[own[0]] if own and not is_null else None
    for leaf, variable in facts["phi"]:
        node = nodes[variable[1]]
        node.other_words += [word_of[token] for token in leaves.get(leaf, ()) if token in word_of]
        if (
            node.lemma is None
            and node.value("PRON-TYPE") == "expl"
            and node.other_words
            and leaves.get(leaf, [0])[0] not in contentful
        ):
            node.word = node.other_words[-1]


def _token_words(forms: list[Term], written: str, words: Sentence) -> dict[int, int]:
    """Offsets count from 1, in bytes of the parser's encoding: UTF-8, or one that has a byte for each character."""
    readings: list[bytes | str] = [written.encode(), written]

    def before(reading: bytes | str, offset: int) -> str:
        part = reading[: max(offset - 1, 0)]
        return part if isinstance(part, str) else part.decode(errors="ignore")

    def matches(reading: bytes | str) -> int:
        return sum(
            written[len(before(reading, form[2])) :][:2].lower() == str(form[1]).strip("^+ ")[:2].lower()
            for form in forms
        )

    reading, ends = max(readings, key=matches), list(accumulate(map(len, words.form)))
    letters = {
        form[0]: len("".join(unicodedata.normalize("NFC", before(reading, form[2])).split()))
        for form in forms
        if form[3] > form[2]
    }
    return {token: min(bisect_right(ends, count), len(ends) - 1) for token, count in letters.items()}
