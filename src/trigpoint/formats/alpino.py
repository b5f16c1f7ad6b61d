"""Alpino XML: a file for each Dutch sentence. Its words, tags and verb arguments are read."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from trigpoint.corpus.arguments import Argument, with_arguments
from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import BLANK, Sentence
from trigpoint.formats.plain import require_within_limit
from trigpoint.formats.xml import Element, attribute, read_xml

ALPINO_FUNCTIONS = {
    "su": "nsubj",
    "obj1": "obj",
    "obj2": "iobj",
    "vc": "xcomp",
    "predc": "xcomp",
    "pc": "obl:arg",
    "se": "obj",
}
_TAGS = {
    "verb": "VERB", "noun": "NOUN", "name": "PROPN", "pron": "PRON", "det": "DET", "adj": "ADJ", "adv": "ADV",
    "pp": "ADV", "prep": "ADP", "comp": "SCONJ", "vg": "CCONJ", "num": "NUM", "part": "ADP", "punct": "PUNCT",
}  # fmt: skip


def read_alpino(path: Path, functions: Mapping[str, str]) -> Sentence:
    nodes = list(read_xml(path, "alpino_ds").iter("node"))
    by_place = {attribute(node, "begin", path): node for node in nodes if node.get("word")}
    if by_place.keys() != set(map(str, range(len(by_place)))) or not by_place:
        raise TrigpointError("its words do not begin at 0, 1, 2 and so on", path, nodes[0].sourceline if nodes else 1)
    require_within_limit(len(by_place), path, 1)
    words = [by_place[str(place)] for place in range(len(by_place))]
    shared = {node.get("index"): node for node in nodes if node.get("index") and (node.get("word") or len(node))}
    arguments = {
        (verb, word): function
        for node in nodes
        for head in node.iterfind("node[@rel='hd']")
        for verb in _heads(head, shared)
        if words[verb].get("pos") == "verb"
        for sister in node.iterfind("node")
        if (function := functions.get(sister.get("rel")))
        for word in _heads(sister, shared)
        if word != verb
    }
    sentence = replace(
        Sentence.of((word.get("word") for word in words), line=1),
        lemma=tuple(word.get("lemma") or word.get("root") or BLANK for word in words),
        upos=tuple("PRON" if word.get("pdtype") == "pron" else _TAGS.get(word.get("pos"), "X") for word in words),
        xpos=tuple(word.get("postag") or word.get("pos") or BLANK for word in words),
    )
    return with_arguments(sentence, [Argument(*pair, function) for pair, function in arguments.items()])


def _heads(top: Element, shared: Mapping[str, Element]) -> list[int]:
    """Content words, as for LFG: each conjunct, the noun under a preposition, the verb under a complementiser."""
    nodes = [top]
    for node in nodes:
        if node.get("word"):
            continue
        groups = (["obj1", "vc", "hd"] if node.get("cat") == "pp" else ["hd"]) + ["cnj", "body", "nucl", "dp", "mwp"]
        below: list[Element] = next(filter(None, (node.findall(f"node[@rel='{relation}']") for relation in groups)), [])
        below = below if below and below[0].get("rel") == "cnj" else below[:1] or [shared.get(node.get("index"), node)]
        nodes.extend(child for child in below if child not in nodes)
    return [int(node.get("begin")) for node in nodes if node.get("word")]
