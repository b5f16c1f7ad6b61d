"""A tree that can be rewired, and the questions that rules ask about its words."""

from collections.abc import Callable
from dataclasses import dataclass, field

from trigpoint.corpus.sentence import Sentence

NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM", "X")
VERBAL = ("VERB", "AUX")


@dataclass(eq=False, slots=True)
class Word:
    """The root, and a word whose head is unknown, is its own head."""

    position: int
    form: str  # in lower case
    upos: str
    xpos: str
    label: str  # the scheme's own, until a rule has given it a relation
    is_settled: bool = False  # the label is a relation of UD by now
    is_of_clause: bool = False  # it depended on a verb, even if a noun now heads the clause
    head: Word = field(init=False, repr=False)
    dependents: list[Word] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.head = self

    @property
    def is_top(self) -> bool:
        return self.head is self

    def children(self, *labels: str) -> list[Word]:
        return sorted((word for word in self.dependents if word.label in labels), key=lambda word: word.position)

    def child(self, *labels: str) -> Word | None:
        return next(iter(self.children(*labels)), None)

    def attach(self, head: Word, relation: str = "") -> None:
        if not self.is_top:
            self.head.dependents.remove(self)
        self.head = head
        if head is not self:
            head.dependents.append(self)
        if relation:
            self.label, self.is_settled = relation, True

    def give_way(self, heir: Word, relation: str) -> None:
        """A dependent takes this word's place, label and other dependents."""
        heir.attach(heir if self.is_top else self.head)
        heir.label, heir.is_settled, heir.is_of_clause = self.label, self.is_settled, self.is_of_clause
        for word in list(self.dependents):
            if word.label != "fixed":
                word.attach(heir)
        self.attach(heir, relation)


Test = Callable[[Word], object]


def words_of_tree(sentence: Sentence) -> list[Word]:
    columns = zip(sentence.form, sentence.upos, sentence.xpos, sentence.deprel, strict=True)
    words = [Word(place, form.lower(), upos, xpos, label) for place, (form, upos, xpos, label) in enumerate(columns)]
    for word, head in zip(words, sentence.head, strict=True):
        if head > 0:
            word.attach(words[head - 1])
            word.is_of_clause = word.head.upos in VERBAL
    return words


def top_down(words: list[Word]) -> list[Word]:
    ordered = [word for word in words if word.is_top]
    for word in ordered:
        ordered += word.dependents
    return ordered


def tagged(*tags: str) -> Test:
    """By a universal tag or by the scheme's own."""
    return lambda word: word.upos in tags or word.xpos in tags


def has(*labels: str) -> Test:
    return lambda word: word.child(*labels)


def both(first: Test, second: Test) -> Test:
    return lambda word: first(word) and second(word)


def always(word: Word) -> bool:
    return True


def is_clause(word: Word) -> bool:
    return word.upos in VERBAL or bool(word.child("cop"))


def is_nominal(word: Word) -> bool:
    return word.upos in NOMINAL or bool(word.child("case"))


def modifies_noun(word: Word) -> bool:
    return word.head.upos in (*NOMINAL, "DET") and not word.is_of_clause


def is_in_passive(word: Word) -> bool:
    return bool(word.head.child("aux:pass"))
