"""What a treebank's links can carry: brackets to a new language, labels to linked phrases, and phrase pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from trigpoint.corpus.arrays import Floats
from trigpoint.corpus.brackets import Phrase, Stretch, Tree, TreeTuple, cross, trimmed
from trigpoint.corpus.constituents import heuristic_label, phrases_of
from trigpoint.corpus.sentence import Sentence
from trigpoint.corpus.spans import Span
from trigpoint.projection.spans import fits
from trigpoint.text.spelling import is_punctuation

_LEAST_FIT = 0.35


def projected_tree(bare: Tree, others: Sequence[tuple[Tree, Floats]]) -> Tree:
    """Brackets for a sentence, from those of its translations and its word links [words, their words] to each."""
    marks = is_punctuation(bare.words)
    votes: defaultdict[tuple[int, Stretch], float] = defaultdict(float)
    voters = Counter(number for tree, _ in others for number in tree.phrases)
    for tree, links in others:
        for number, phrase in tree.phrases.items():
            if phrase == ((0, len(tree.words)),):
                votes[number, (0, len(bare.words))] += 2
            for start, end in phrase:
                for span, fit in fits(Span(start, end, ""), links, marks).items():
                    votes[number, span[:2]] += fit / len(phrase) ** 0.5
    chosen: dict[int, Stretch] = {}
    for (number, stretch), total in sorted(votes.items(), key=lambda item: -item[1] / voters[item[0][0]] ** 0.7):
        is_free = number not in chosen and not any(own == stretch or cross(own, stretch) for own in chosen.values())
        if is_free and stretch[1] and total > _LEAST_FIT * max(voters[number], len(others) / 2):
            chosen[number] = stretch
    labels = {number: label for tree, _ in others[::-1] for number, label in tree.labels.items() if number in chosen}
    return Tree.of(bare.words, {number: [stretch] for number, stretch in chosen.items()}, labels, bare.tags)


def labelled(trees: TreeTuple, language: str, analysis: Sentence | Tree) -> TreeTuple:
    """Label one language's phrases from a parser's analysis, and give linked phrases the same labels.

    A dependency tree gives `CATEGORY/relation`, and a phrase-structure tree gives its own labels.
    """
    tree = trees.trees[language]
    if isinstance(analysis, Tree):
        known = {
            _bare(phrase, tree): analysis.labels.get(number) for number, phrase in reversed(analysis.phrases.items())
        }
        labels = {number: label for number, phrase in tree.phrases.items() if (label := known.get(_bare(phrase, tree)))}
    else:
        sizes = {word: sum(end - start for start, end in phrase) for word, phrase in phrases_of(analysis).items()}
        labels = {}
        for number, phrase in tree.phrases.items():
            words = [word for piece in phrase for word in range(*piece)]
            head = max(words, key=lambda word: (analysis.head[word] - 1 not in words, sizes.get(word, 0)))
            category = (
                "S" if analysis.upos[head] == "VERB" else heuristic_label([analysis.upos[word] for word in words])
            )
            labels[number] = f"{category}/{analysis.deprel[head]}"
    relabelled = {
        name: replace(
            own, labels={**own.labels, **{number: labels[number] for number in own.phrases if number in labels}}
        )
        for name, own in trees.trees.items()
    }
    return replace(trees, trees=relabelled)


def _bare(phrase: Phrase, tree: Tree) -> tuple[Stretch | None, ...]:
    return tuple(trimmed(piece, is_punctuation(tree.words).tolist()) for piece in phrase)


def phrase_pairs(tuples: Iterable[TreeTuple], first: str, second: str) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for trees in tuples:
        one, other = trees.trees[first], trees.trees[second]
        phrases, other_phrases = one.phrases, other.phrases
        counts.update((one.text_of(phrases[n]), other.text_of(other_phrases[n])) for n in phrases if n in other_phrases)
    return counts
