"""Where two annotators' versions of a tuple differ."""

from dataclasses import replace
from itertools import count

from trigpoint.corpus.brackets import TreeTuple
from trigpoint.search.layers import groups_of
from trigpoint.workbench.bracketing import fresh_number


def have_same_words(ours: TreeTuple, theirs: TreeTuple) -> bool:
    return all(tree.words == theirs.trees[language].words for language, tree in ours.trees.items())


def numbered_alike(theirs: TreeTuple, ours: TreeTuple) -> TreeTuple:
    """Their groups take the indices, and so the colours, of ours that share most phrases with them."""
    own, others, numbers = groups_of(ours), groups_of(theirs), dict[int, int]()
    shared = [(len(group & own[new]), old, new) for old, group in others.items() for new in own if group & own[new]]
    for _, old, new in sorted(shared, reverse=True):
        if old not in numbers and new not in numbers.values():
            numbers[old] = new
    numbers |= zip(sorted(others.keys() - numbers), count(fresh_number(ours.trees.values())))
    return replace(theirs, trees={language: tree.renumbered(numbers) for language, tree in theirs.trees.items()})


def disputed(one: TreeTuple, other: TreeTuple, language: str) -> set[int]:
    """The indices of a line's phrases that the other tuple, numbered alike, lacks or has under another index."""
    others = other.trees[language].phrases
    return {number for number, phrase in one.trees[language].phrases.items() if others.get(number) != phrase}


def differences(ours: TreeTuple, theirs: TreeTuple) -> list[tuple[str, str, str]]:
    """Each as a language, some words, and what differs."""
    found = [] if have_same_words(ours, theirs) else [("", "", "the words differ")]
    for language in ours.trees:
        for one, other, whose in ((ours, theirs, "only yours"), (theirs, ours, "only theirs")):
            tree = one.trees[language]
            for phrase in map(tree.phrases.__getitem__, sorted(disputed(one, other, language))):
                is_shared = phrase in other.trees[language].phrases.values()
                if not is_shared or one is ours:
                    found.append((language, tree.text_of(phrase), "linked differently" if is_shared else whose))
    return found
