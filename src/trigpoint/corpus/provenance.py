"""Telling what Trigpoint wrote from what a person did, so that a person's work is never overwritten.

Each sentence that Trigpoint annotates gets a comment with a checksum for each layer that it filled. Once one of them
no longer matches, someone has corrected the sentence.
"""

import zlib
from collections.abc import Collection
from dataclasses import replace

from trigpoint.corpus.arguments import marked_arguments, marked_unsure, with_arguments
from trigpoint.corpus.sentence import BLANK, NO_HEAD, Sentence, with_attributes
from trigpoint.corpus.spans import KEY, has_spans, tags_of

STAMP, CHECKED = "trigpoint", "checked"


def stamped(before: Sentence, after: Sentence) -> Sentence:
    """`after`, with a record of the layers that `before` had nothing in."""
    if is_corrected(before):
        return after
    old = _contents(before)
    layers = [
        f"{layer}:{_checksum(content)}" for layer, content in _contents(after).items() if content and not old[layer]
    ]
    return after.with_comment(STAMP, " ".join(layers)) if layers else after


def restamped(sentence: Sentence, layer: str) -> Sentence:
    """Add one layer that Trigpoint has just written to the record, or renew it."""
    items = [item for item in (sentence.comment(STAMP) or "").split() if not item.startswith(f"{layer}:")]
    return sentence.without_comment(STAMP).with_comment(
        STAMP, " ".join([*items, f"{layer}:{_checksum(_contents(sentence)[layer])}"])
    )


def checked(sentence: Sentence) -> Sentence:
    return sentence.without_comment(STAMP).without_comment(CHECKED).with_comment(CHECKED, "yes")


def is_corrected(sentence: Sentence) -> bool:
    """Whether a person has marked the sentence as checked, or has changed it since Trigpoint wrote it."""
    return sentence.comment(CHECKED) == "yes" or not all(_intact(sentence).values())


def users_part(sentence: Sentence) -> Sentence:
    """The sentence less whatever Trigpoint wrote; or, if someone has corrected it, all of it, marked as checked."""
    intact = _intact(sentence)
    if not is_corrected(sentence):
        return without(sentence.without_comment(STAMP), intact) if intact else sentence
    is_stale = intact.get("arguments") and not intact.get("tree", True)  # they follow from the corrected tree
    return checked(without(sentence, ["arguments"] if is_stale else []))


def without(sentence: Sentence, layers: Collection[str]) -> Sentence:
    blank = (BLANK,) * len(sentence)
    if "tags" in layers:
        sentence = replace(sentence, upos=blank)
    if "features" in layers:
        sentence = replace(sentence, feats=blank)
    if "tree" in layers:
        sentence = replace(sentence, head=(NO_HEAD,) * len(sentence), deprel=blank)
    if "spans" in layers:
        sentence = replace(sentence, misc=tuple(with_attributes(items, {KEY: ""}) for items in sentence.misc))
    return with_arguments(sentence, []) if "arguments" in layers else sentence


def _intact(sentence: Sentence) -> dict[str, bool]:
    if (stamp := sentence.comment(STAMP)) is None:
        return {}
    contents, items = _contents(sentence), (item.partition(":") for item in stamp.split())
    return {layer: checksum == _checksum(contents.get(layer, "")) for layer, _, checksum in items}


def _contents(sentence: Sentence) -> dict[str, str]:
    """Each layer as text, which is empty where the layer is."""
    blank, misc = len(sentence), "".join(sentence.misc)
    marks = [f"{verb}:{word}:{name}" for verb, word, name, _ in marked_arguments(sentence)] if "Arg" in misc else []
    marks += [f"{verb}:{word}" for verb, word in marked_unsure(sentence)] if "ArgUnsure" in misc else []
    return {
        "tags": " ".join(sentence.upos) if sentence.upos.count(BLANK) < blank else "",
        "features": " ".join(sentence.feats) if sentence.feats.count(BLANK) < blank else "",
        "tree": " ".join([*map(str, sentence.head), *sentence.deprel]) if sentence.has_heads else "",
        "arguments": " ".join(marks),
        "spans": " ".join(tags_of(sentence)) if KEY in misc and has_spans(sentence) else "",
    }


def _checksum(content: str) -> str:
    return f"{zlib.crc32(content.encode()):08x}"
