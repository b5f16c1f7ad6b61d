"""TIGER-XML trees, and the Stockholm TreeAligner's links between them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from itertools import combinations, count
from pathlib import Path
from typing import NamedTuple

from trigpoint.corpus.brackets import MAX_DEPTH, Tree, TreeTuple, pieces_of, side_by_side, with_links
from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.xml import Element, Growing, attribute, beside, child, growing, read_elements, read_xml

_VIRTUAL_ROOT, _NONE = "VROOT", "--"


class Node(NamedTuple):
    language: str
    sentence: int
    number: int  # the phrase's index, or 0 for a word


class Aligned(NamedTuple):
    """A parallel treebank as it is, before the lean format's limits are applied."""

    trees: dict[str, list[Tree]]  # with indices that are unique in a language
    links: list[tuple[Node, ...]]  # good ones first


def read_tiger(path: Path, losses: Counter[str]) -> Iterator[tuple[Tree, dict[str, int]]]:
    """Each tree, and the index for each of its nodes' ids: unique in the file for a phrase, and 0 for a word."""
    numbers = count(1)
    for sentence in (element for element in read_elements(path, "corpus", "s") if element.tag == "s"):
        terminals, inner = list(sentence.iter("t")), {attribute(nt, "id", path): nt for nt in sentence.iter("nt")}
        under = {attribute(terminal, "id", path): ({place}, 0) for place, terminal in enumerate(terminals)}
        nodes = dict.fromkeys(under, 0)
        _gather(list(inner), inner, under, path, 0)
        losses["secondary edges"] += len(sentence.findall(".//secedge"))
        losses["edge labels"] += sum(edge.get("label", _NONE) != _NONE for edge in sentence.iter("edge"))
        phrases, labels = {}, {}
        for name in sorted(inner, key=lambda name: -under[name][1]):  # outer ones first
            if inner[name].get("cat") != _VIRTUAL_ROOT and under[name][0]:
                nodes[name] = number = next(numbers)
                phrases[number], labels[number] = pieces_of(under[name][0]), inner[name].get("cat", _NONE)
        words, tags = [attribute(t, "word", path) or "_" for t in terminals], [t.get("pos") or _NONE for t in terminals]
        named = {number: label for number, label in labels.items() if label not in (_NONE, "")}
        yield Tree.of(words, phrases, named, tags if set(tags) != {_NONE} else ()), nodes


def _gather(
    names: list[str], inner: dict[str, Element], under: dict[str, tuple[set[int], int]], path: Path, depth: int
) -> None:
    """Record the words under each node, and its height."""
    for name in names:
        if name not in under:
            daughters = [attribute(edge, "idref", path) for edge in inner[name].iter("edge")]
            if depth == MAX_DEPTH or any(daughter not in under and daughter not in inner for daughter in daughters):
                cause = (
                    "is in a cycle, or nested too deeply"
                    if depth == MAX_DEPTH
                    else "has an edge to no node of its sentence"
                )
                raise TrigpointError(f"node {name} {cause}", path, inner[name].sourceline)
            _gather(daughters, inner, under, path, depth + 1)
            words = [word for daughter in daughters for word in under[daughter][0]]
            under[name] = set(words), 1 + max((under[daughter][1] for daughter in daughters), default=0)


def read_aligned(path: Path, losses: Counter[str]) -> Aligned:
    root, trees, nodes = read_xml(path, "treealign"), dict[str, list[Tree]](), dict[str, dict[str, Node]]()
    for treebank in root.iter("treebank"):
        language = attribute(treebank, "id", path)
        read = list(read_tiger(beside(path, attribute(treebank, "filename", path)), losses))
        trees[language] = [tree for tree, _ in read]
        nodes[language] = {name: Node(language, n, own[name]) for n, (_, own) in enumerate(read) for name in own}
    links = []
    for link in sorted(root.iter("align", "sen-align"), key=lambda link: link.get("type") != "good"):
        ends = [(attribute(end, "treebank_id", path), attribute(end, "node_id", path)) for end in link.iter("node")]
        if link.get("type") == "comment":
            losses["links that are only comments"] += 1
        elif all(name in nodes.get(language, ()) for language, name in ends):
            links.append(tuple(nodes[language][name] for language, name in ends))
            losses["marks of links that are not good ones"] += link.get("type", "good") != "good"
        elif link.tag == "align":
            raise TrigpointError("a link names a node that its treebank does not have", path, link.sourceline)
    return Aligned(trees, links)


def sentence_groups(aligned: Aligned) -> list[dict[str, list[int]]]:
    """Sentences that links join, directly or not; a sentence without links is a group of its own."""
    group_of = {(language, n): {(language, n)} for language, trees in aligned.trees.items() for n in range(len(trees))}
    for link in aligned.links:
        joined = set().union(*(group_of[node[:2]] for node in link))
        group_of |= dict.fromkeys(joined, joined)
    groups = dict.fromkeys(map(frozenset, group_of.values()))
    return [
        {language: sorted(n for own, n in group if own == language) for language in aligned.trees} for group in groups
    ]


def as_tuples(aligned: Aligned, losses: Counter[str]) -> Iterator[TreeTuple]:
    group_of: dict[Node, set[Node]] = {}
    for link in aligned.links:
        joined = set[Node]().union(*(group_of.get(node, {node}) for node in link))
        if not all(node.number for node in link):
            losses["links of single words"] += 1
        elif len({node.language for node in joined}) < len(joined):
            losses["second links of a phrase"] += 1
        else:
            group_of |= dict.fromkeys(joined, joined)
    for number, group in enumerate(sentence_groups(aligned), 1):
        trees = {language: side_by_side([aligned.trees[language][n] for n in own]) for language, own in group.items()}
        nodes = (
            Node(language, n, p)
            for language, own in group.items()
            for n in own
            for p in aligned.trees[language][n].phrases
        )
        linked = [
            dict(sorted((one.language, one.number) for one in group_of[node])) for node in nodes if node in group_of
        ]
        yield TreeTuple(with_links(trees, linked), (f"# id = {number}",))


def write_tiger(path: Path, trees: Iterable[Tree], losses: Counter[str]) -> None:
    with _corpus(path) as corpus:
        for row, tree in enumerate(trees, 1):
            losses["empty rows"] += not tree.words
            _add_sentence(corpus, f"s{row}", tree, losses)
        corpus.write(path)


def _corpus(path: Path) -> AbstractContextManager[Growing]:
    return growing(child(child(None, "corpus", id=path.name.partition(".")[0]), "body"), path)


def _add_sentence(corpus: Growing, name: str, tree: Tree, losses: Counter[str]) -> None:
    if tree.words:
        _add_graph(
            child(child(corpus.parent, "s", id=name), "graph", root=f"{name}_{_VIRTUAL_ROOT}"), name, tree, losses
        )
        corpus.flush()


def _add_graph(graph: Element, name: str, tree: Tree, losses: Counter[str]) -> None:
    terminals, inner = child(graph, "terminals"), child(graph, "nonterminals")
    for place, (word, tag) in enumerate(zip(tree.words, tree.tags or (_NONE,) * len(tree.words), strict=True), 1):
        child(terminals, "t", id=f"{name}_{place}", word=word, pos=tag)
    under = {number: {word for piece in phrase for word in range(*piece)} for number, phrase in tree.phrases.items()}
    top = [f"{name}_{place + 1}" for place in range(len(tree.words))]  # the highest node over each word so far
    covered = {node: {place} for place, node in enumerate(top)}
    for number in sorted(under, key=lambda number: -len(under[number]))[::-1]:  # inner ones first
        daughters = dict.fromkeys(top[word] for word in sorted(under[number]))
        node = f"{name}_n{number}"
        covered[node] = set().union(*(covered[daughter] for daughter in daughters))
        losses["constituents that grew to hold all of a discontinuous one"] += covered[node] != under[number]
        element = child(inner, "nt", id=node, cat=tree.labels.get(number, _NONE))
        for daughter in daughters:
            child(element, "edge", idref=daughter, label=_NONE)
        top = [node if word in covered[node] else old for word, old in enumerate(top)]
    root = child(inner, "nt", id=f"{name}_{_VIRTUAL_ROOT}", cat=_VIRTUAL_ROOT)
    for daughter in dict.fromkeys(top):
        child(root, "edge", idref=daughter, label=_NONE)


def tree_files(path: Path, languages: Sequence[str]) -> dict[str, Path]:
    return {
        language: path.with_name(f"{path.name.removesuffix('.gz').removesuffix('.xml')}.{language}.xml")
        for language in languages
    }


def write_aligned(path: Path, files: Mapping[str, Path], tuples: Iterable[TreeTuple], losses: Counter[str]) -> None:
    """The links go to `path`, and each language's trees to its file."""
    root = child(None, "treealign", version="2", subversion="3")
    head = child(root, "head")
    treebanks = child(head, "treebanks")
    for language, file in files.items():
        child(treebanks, "treebank", id=language, language=language, filename=file.name)
    child(child(head, "alignment-features"), "alignment-feature", "Corresponding phrases", name="good", color="#33aa33")
    with growing(child(root, "alignments"), path) as alignments, ExitStack() as stack:
        corpora = {language: stack.enter_context(_corpus(file)) for language, file in files.items()}
        for row, own in enumerate(tuples, 1):
            for language, corpus in corpora.items():
                _add_sentence(corpus, f"s{row}", own.trees[language], losses)
            _add_links(alignments, f"s{row}", own, files)
        for language, corpus in corpora.items():
            corpus.write(files[language])
        alignments.write(path)


def _add_links(alignments: Growing, name: str, own: TreeTuple, languages: Iterable[str]) -> None:
    for pair in combinations(languages, 2):
        # Sentences are paired through their first words, so that those without linked phrases stay together.
        links = [("align", f"n{number}") for number in sorted(own.shared_numbers(*pair))]
        for tag, node in links or [("sen-align", "1")] * all(own.trees[language].words for language in pair):
            link = child(alignments.parent, tag, type="good")
            for language in pair:
                child(link, "node", treebank_id=language, node_id=f"{name}_{node}")
    alignments.flush()
