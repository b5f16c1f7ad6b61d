"""A person's verdict on a verb and a word, written into the sentence's marks and its tree alike."""

from dataclasses import replace

from trigpoint.corpus.arguments import UNKNOWN_FUNCTION, Argument, marked_arguments, marked_unsure, with_arguments
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.provenance import checked
from trigpoint.corpus.schemes import Scheme
from trigpoint.corpus.sentence import Sentence
from trigpoint.search.layers import UNSURE

_UNSPECIFIED = "dep"


def corrected(sentence: Sentence, scheme: Scheme, verb: int, word: int, function: str | None) -> Sentence:
    """`function` is `?` for "unsure", and none for "no argument".

    A file without marks gets none: a single one would make its readers ignore the arguments of all its trees.
    """
    sentence = _in_tree(sentence, scheme, verb, word, function) if function != UNSURE else sentence
    if scheme.reads_marks:
        arguments = [argument for argument in marked_arguments(sentence) if argument[:2] != (verb, word)]
        unsure = [pair for pair in marked_unsure(sentence) if pair != (verb, word)]
        if function == UNSURE:
            unsure.append((verb, word))
        elif function:
            arguments.append(Argument(verb, word, function))
        return checked(with_arguments(sentence, arguments, unsure))
    if function and Argument(verb, word, function) not in scheme.arguments(sentence):
        raise TrigpointError(
            "this file's arguments follow from its trees, which cannot hold a ?, a cycle, or a head that is not a verb"
        )
    return checked(sentence)


def confirmed(sentence: Sentence) -> Sentence:
    """Training weighs an argument by its score, which is now certain."""
    certain = [argument._replace(score=1.0) for argument in marked_arguments(sentence)]
    return checked(with_arguments(sentence, certain, marked_unsure(sentence)))


def _in_tree(sentence: Sentence, scheme: Scheme, verb: int, word: int, function: str | None) -> Sentence:
    """The tree follows as far as it stays a tree."""
    heads, relations = list(sentence.head), list(sentence.deprel)
    is_attached, present = heads[word] == verb + 1, scheme.function(relations[word])
    if function is None:
        relations[word] = _UNSPECIFIED if is_attached and present else relations[word]
    elif not (is_attached and (present == function or (present and function == UNKNOWN_FUNCTION))):
        relation = next((label for label, own in scheme.functions.items() if own == function), None)
        # A word that serves two verbs stays with the first.
        is_shared = not is_attached and (heads[word] - 1, word) in (a[:2] for a in marked_arguments(sentence))
        if relation and heads[word] > 0 and not is_shared and not _is_under(heads, verb, word):
            heads[word], relations[word] = verb + 1, relation
    return replace(sentence, head=tuple(heads), deprel=tuple(relations))


def _is_under(heads: list[int], word: int, ancestor: int) -> bool:
    while word >= 0 and word != ancestor:
        word = heads[word] - 1
    return word == ancestor
