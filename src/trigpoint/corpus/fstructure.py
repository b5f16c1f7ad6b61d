"""LFG f-structures, flattened to properties of words as in Bouma et al. (2008), section 4.2."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from trigpoint.corpus.arguments import Argument, with_arguments
from trigpoint.corpus.sentence import BLANK, Sentence, with_attributes

# The paper's list, then the spellings of other grammars. Anything that starts with OBL counts too.
_PAPER = ("SUBJ", "OBJ", "OBJ-TH", "XCOMP", "XCOMP-PRED", "VCOMP", "COMP")
LFG_FUNCTIONS = {name: name for name in (*_PAPER, "OBJth", "OBJben", "OBJ2", "OBJ3", "OBJ-THETA", "PREDLINK", "OBL*")}

_FEATURES = {
    "NounType": "NTYPE NSYN", "PronType": "PRON-TYPE", "Definite": "SPEC DET DET-TYPE", "Person": "PERS",
    "Number": "NUM", "Case": "CASE", "Tense": "TNS-ASP TENSE", "Passive": "PASSIVE", "Perfect": "TNS-ASP PERF",
    "Progressive": "TNS-ASP PROG", "Aspect": "TNS-ASP ASPECT", "VerbType": "VTYPE", "ClauseType": "CLAUSE-TYPE",
}  # fmt: skip
_VALUES = {"+": "Yes", "-": "No", "sg": "Sing", "pl": "Plur"}
_NOUN_TAGS = {"Common": "NOUN", "Proper": "PROPN", "Pronoun": "PRON"}
_DISCOURSE = ("TOPIC", "FOCUS", "PRON-REL", "PRON-INT")  # these share their value with a function that says more


@dataclass(eq=False)
class FStructure:
    attributes: dict[str, FStructure] = field(default_factory=dict)
    members: list[FStructure] = field(default_factory=list)
    atom: str | None = None
    lemma: str | None = None
    word: int | None = None  # that heads it
    other_words: list[int] = field(default_factory=list)  # that map to it without heading it, such as auxiliaries

    def value(self, path: str) -> str | None:
        node: FStructure | None = self
        for name in path.split():
            node = node and node.attributes.get(name)
        return node.atom.rstrip("_") if node and node.atom else None

    @property
    def is_auxiliary(self) -> bool:
        """Most grammars give auxiliaries no PRED; those that do are looked through, so that languages agree."""
        return self.value("VTYPE") == "aux" and "XCOMP" in self.attributes

    @property
    def is_verb(self) -> bool:
        is_verbal = not self.attributes.keys().isdisjoint(("VTYPE", "VFORM", "TNS-ASP"))
        return is_verbal and self.lemma is not None and not self.is_auxiliary

    def reachable(self) -> dict[FStructure, tuple[str, ...]]:
        """Each node under this one, nearest first, with the shortest path to it."""
        paths, queue = {self: tuple[str, ...]()}, deque([self])
        while queue:
            node = queue.popleft()
            steps = [((), member) for member in node.members]
            named = sorted(node.attributes.items(), key=lambda item: item[0].startswith(_DISCOURSE))
            for step, child in [
                *steps,
                *(((name,), child) for name, child in named if name != "CHECK" and name[:1] != "_"),
            ]:
                if child not in paths:
                    paths[child] = paths[node] + step
                    queue.append(child)
        return paths

    def heads(self) -> list[int]:
        """A coordination has several. Under a preposition it is the noun, whichever way the grammar encodes that."""
        nodes, passed = [self], set[FStructure]()
        for node in nodes:
            if node.members:
                below = node.members
            elif "OBJ" in node.attributes and "PTYPE" in node.attributes:
                below = [node.attributes["OBJ"]]
            else:
                below = [node.attributes["XCOMP"]] if node.is_auxiliary else []
            if below:
                nodes.extend(child for child in below if child not in nodes)
                passed.add(node)
        return [node.word for node in nodes if node not in passed and node.word is not None]


def flattened(root: FStructure, words: Sentence, functions: Mapping[str, str]) -> Sentence:
    """The words with lemmas, features, `Arg`, and in `Path` the way from each verb's f-structure to theirs."""
    owners: dict[int, FStructure] = {}
    for node in (nodes := root.reachable()):
        if node.word is not None:
            owners.setdefault(node.word, node)  # of a compound's parts, the outermost is the head
    arguments: dict[tuple[int, int], str] = {}
    paths: list[dict[int, str]] = [{} for _ in words.form]
    for verb, position in [(node, node.word) for node in nodes if node.is_verb and node.word is not None]:
        for name, value in verb.attributes.items():
            if function := function_of(name, functions):
                arguments = {(position, word): function for word in value.heads() if word != position} | arguments
        for node, path in verb.reachable().items():
            for own in [node.word, *(word for word in node.other_words if word not in owners)]:
                if own is not None and own != position:
                    paths[own].setdefault(position + 1, ">".join(path) or "=")
    described = [_described(owners.get(word)) for word in range(len(words))]
    lemma, upos, feats = zip(*described, strict=True) if described else ((), (), ())
    misc = tuple(
        with_attributes(items, {"Path": ",".join(f"{verb}:{path}" for verb, path in sorted(own.items()))})
        for items, own in zip(words.misc, paths, strict=True)
    )
    sentence = replace(words, lemma=lemma, upos=upos, feats=feats, misc=misc)
    return with_arguments(sentence, [Argument(*pair, function) for pair, function in arguments.items()])


def function_of(name: str, functions: Mapping[str, str]) -> str | None:
    """A key that ends in `*` stands for every name that starts so, and keeps that name."""
    return functions.get(name) or next(
        (name for key in functions if key.endswith("*") and name.startswith(key[:-1])), None
    )


def _described(node: FStructure | None) -> tuple[str, str, str]:
    if node is None:
        return BLANK, BLANK, BLANK
    values = {name: value for name, path in _FEATURES.items() if (value := node.value(path))}
    spelled = {
        name: _VALUES.get(value.lower()) or "".join(filter(str.isalnum, value.title()))
        for name, value in values.items()
    }
    tag = "VERB" if node.is_verb else "AUX" if node.is_auxiliary else _NOUN_TAGS.get(spelled.get("NounType", ""), BLANK)
    feats = "|".join(
        f"{name}={value}" for name, value in sorted(spelled.items(), key=lambda item: item[0].lower()) if value
    )
    return " ".join((node.lemma or "").split()) or BLANK, tag, feats or BLANK
