"""Dependency schemes: which relations are arguments, and which scheme a text uses."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from trigpoint.corpus.arguments import Argument, marked_arguments
from trigpoint.corpus.columns import Arguments, Columns
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.parallel import Text
from trigpoint.corpus.sentence import BLANK, Sentence
from trigpoint.corpus.to_ud.conversion import Conversion
from trigpoint.corpus.to_ud.english import ENGLISH
from trigpoint.corpus.to_ud.german import GERMAN
from trigpoint.corpus.to_ud.words import VERBAL
from trigpoint.corpus.tokens import Tokens

UPOS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
UD_RELATIONS = (
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj", "cop",
    "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list", "mark",
    "nmod", "nsubj", "nummod", "obj", "obl", "orphan", "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
)  # fmt: skip
CORE_FUNCTIONS = ("nsubj", "csubj", "obj", "iobj", "ccomp", "xcomp")
UD_FUNCTIONS = (*CORE_FUNCTIONS, "obl:arg", "obl:agent")
_COPULA = "cop"
LEAST_KNOWN_SHARE = 0.98  # of a text's relations; real treebanks hold a few stray labels


@dataclass(frozen=True)
class Scheme:
    """`functions` maps a relation, with or without its subtypes, to the function that is written for it."""

    name: str
    labels: frozenset[str]
    functions: Mapping[str, str]
    verb_tags: frozenset[str] = frozenset({"VERB"})
    reads_marks: bool = False  # the text has `Arg`, and is taken at its word
    to_ud: Conversion | None = None  # `functions` then applies to the converted tree

    @property
    def is_ud(self) -> bool:
        return self.name == UD.name

    def function(self, relation: str) -> str | None:
        return self.functions.get(relation) or self.functions.get(relation.partition(":")[0])

    def unknown(self, counts: Counter[str]) -> Counter[str]:
        return Counter({label: n for label, n in counts.items() if label.partition(":")[0] not in self.labels})

    def arguments(self, sentence: Sentence) -> list[Argument]:
        if self.reads_marks:
            return marked_arguments(sentence)
        sentence = self.to_ud(sentence) if self.to_ud else sentence
        copular = {head for head, relation in zip(sentence.head, sentence.deprel, strict=True) if relation == _COPULA}
        return [
            Argument(head - 1, word, function)
            for word, (head, relation) in enumerate(zip(sentence.head, sentence.deprel, strict=True))
            if head > 0
            and (function := self.function(relation))
            and (head in copular or self._may_be_verb(sentence.upos[head - 1]))
        ]

    def arguments_in(self, columns: Columns) -> Arguments:
        """The same for many rows."""
        if self.reads_marks:
            return columns.marks
        if self.to_ud:
            columns = Columns.of([tuple(map(self.to_ud, row)) for row in columns.rows])
        heads, is_predicate = columns.governor, np.append(columns.upos.mapped(self._may_be_verb, bool), False)
        is_predicate[heads[columns.deprel.mapped(_COPULA.__eq__, bool) & (heads >= 0)]] = True
        words = np.flatnonzero(columns.deprel.mapped(self.function, bool) & is_predicate[heads])
        pairs = columns.links(heads[words], words, np.ones(len(words)))
        names = Tokens.of([[self.function(relation) or "" for relation in columns.deprel.types]])
        functions = Tokens(names.types, names.ids[columns.deprel.ids[words]], pairs.offsets)
        return Arguments(pairs, functions, pairs.keep(np.zeros(len(words), bool)))

    def _may_be_verb(self, tag: str) -> bool:
        return tag == BLANK or tag in self.verb_tags


def _same(*relations: str) -> dict[str, str]:
    return {relation: relation for relation in relations}


UD = Scheme("UD 2", frozenset(UD_RELATIONS), _same(*UD_FUNCTIONS))
_OLDER_FUNCTIONS = _same("nsubj", "csubj", "iobj", "ccomp", "xcomp") | {
    "dobj": "obj", "nsubjpass": "nsubj", "csubjpass": "csubj",
}  # fmt: skip
# What the functions of LFG grammars are called in UD.
UD_EQUIVALENTS = {
    "SUBJ": "nsubj", "OBJ": "obj", "OBJ-TH": "iobj", "OBJth": "iobj", "OBJben": "iobj", "OBJ2": "iobj", "COMP": "ccomp",
    "XCOMP": "xcomp", "VCOMP": "xcomp", "XCOMP-PRED": "xcomp", "PREDLINK": "xcomp", "OBL-AG": "obl:agent",
}  # fmt: skip
_SCHEMES = (
    UD,
    Scheme(
        "UD 1",
        UD.labels - {"obj", "obl", "flat", "fixed", "orphan", "clf"}
        | {"dobj", "nsubjpass", "csubjpass", "auxpass", "neg", "name", "mwe", "foreign", "remnant"},
        _OLDER_FUNCTIONS | {"nmod:agent": "obl:agent"},
    ),
    Scheme(
        "Universal Dependency Treebanks 2.0",
        frozenset(
            [
                "ROOT",
                "acomp",
                "adp",
                "adpcomp",
                "adpmod",
                "adpobj",
                "advcl",
                "advmod",
                "amod",
                "appos",
                "attr",
                "aux",
                "auxpass",
                "cc",
                "ccomp",
                "compmod",
                "conj",
                "cop",
                "csubj",
                "csubjpass",
                "dep",
                "det",
                "dobj",
                "expl",
                "infmod",
                "iobj",
                "mark",
                "mwe",
                "neg",
                "nmod",
                "nsubj",
                "nsubjpass",
                "num",
                "p",
                "parataxis",
                "partmod",
                "poss",
                "prt",
                "rcmod",
                "rel",
                "xcomp",
            ]
        ),
        _OLDER_FUNCTIONS,
    ),
    *(
        Scheme(f"spaCy {language}", frozenset({"ROOT", "root", *rules.relations}), UD.functions, to_ud=rules)
        for language, rules in (("English", ENGLISH), ("German", GERMAN))
    ),
)


def ud_function(function: str) -> str:
    return UD_EQUIVALENTS.get(function) or ("obl:arg" if function.startswith("OBL") else function)


def closest_scheme(labels: Counter[str]) -> Scheme:
    return min(_SCHEMES, key=lambda scheme: scheme.unknown(labels).total())


def scheme_of(text: Text, functions: Mapping[str, str] | None = None) -> Scheme:
    """Recognise a text's scheme from its labels. `functions` replaces the scheme's table of arguments."""
    counts: Counter[str] = Counter()
    for sentence in text.sentences:
        counts.update(sentence.deprel)
    del counts[BLANK]
    if text.has_marks:
        return Scheme("marks", frozenset(), {}, reads_marks=True)
    reads_marks = any(map(marked_arguments, text.sentences))
    scheme = closest_scheme(counts)
    if (strange := scheme.unknown(counts)).total() > (1 - LEAST_KNOWN_SHARE) * counts.total():
        if not reads_marks and functions is None:
            labels = [label for label, _ in strange.most_common(5)]
            line = next(sentence.line for sentence in text.sentences if labels[0] in sentence.deprel)
            raise TrigpointError(
                f"the relations ({', '.join(labels)}, ...) are of no known scheme; "
                "say which are arguments with --argument-table, or mark arguments with Arg",
                text.path,
                line,
            )
        # Its tags are as unknown as its relations, so any head may be a verb.
        scheme = Scheme("unknown", frozenset(), {}, frozenset(tag for s in text.sentences for tag in s.upos))
    if functions is not None and scheme.to_ud:  # a user's table is about the tree as it is, auxiliary heads and all
        return replace(scheme, functions=functions, verb_tags=frozenset(VERBAL), to_ud=None)
    if functions is not None:
        return replace(scheme, functions=functions)
    return replace(scheme, reads_marks=reads_marks)
