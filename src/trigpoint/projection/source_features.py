"""What the sources say about each target word, carried in MISC so that a classifier needs only the target's file."""

from dataclasses import replace

import numpy as np

from trigpoint.corpus.rows import merged, stretches
from trigpoint.corpus.sentence import Row, attributes, with_attributes
from trigpoint.projection.evidence import Evidence
from trigpoint.projection.raw import LINKED

PREFIX = "From."  # as in From.de=Links:1,Tag:NOUN,Case:Acc


def with_source_features(sentences: Row, evidence: Evidence, row: int) -> Row:
    """For each source: how many words a word is linked to, and the tag and features of the likeliest."""
    changes: list[dict[str, str]] = [{} for sentence in sentences for _ in sentence.form]
    for number, source in enumerate(evidence.sources):
        analysis, links = merged(source.side.rows[row]), evidence.matrix(number, row)
        for own, weights in zip(changes, links, strict=True):
            items = {"Links": str(count := int((weights >= LINKED).sum()))}
            if count:
                best = int(np.argmax(weights))
                items |= {"Tag": analysis.upos[best]} | attributes(analysis.feats[best])
            own[PREFIX + source.language] = ",".join(
                f"{name}:{value.replace(',', '+')}" for name, value in items.items()
            )
    return tuple(
        replace(sentence, misc=tuple(map(with_attributes, sentence.misc, changes[start:end], strict=True)))
        for sentence, start, end in stretches(sentences)
    )


def source_features(misc: str) -> dict[str, str]:
    """As in `{"de.Case": "Acc"}`."""
    return {
        f"{key.removeprefix(PREFIX)}.{name}": value
        for key, items in attributes(misc).items()
        if key.startswith(PREFIX)
        for name, _, value in (item.partition(":") for item in items.split(","))
    }
