"""Punctuation, attached as UD asks: to the phrase that it sets off."""

from trigpoint.corpus.to_ud.words import Word, top_down

_CLOSERS = {"(": ")", "[": "]", '"': '"', "“": "”", "„": "“", "‘": "’", "»": "«", "«": "»", "``": "''"}
_NEVER_SET_OFF = ("nsubj", "nsubj:pass", "cc", "mark")


def attach_punctuation(words: list[Word]) -> None:
    for word in top_down(words):
        if word.head.label == "punct" and not word.head.is_top:
            word.attach(word.head.head)
    marks = [word for word in words if word.label == "punct" and not word.is_top]
    depths = dict[Word, int]()
    for word in top_down(words):
        depths[word] = depths.get(word.head, 0) + 1
    for mark in marks:
        del depths[mark]
    paired = set()
    for opening, closing in _pairs(marks):
        if inside := [word for word in words[opening.position : closing.position] if word in depths]:
            paired |= {opening, closing}
            for mark in (opening, closing):
                mark.attach(min(inside, key=depths.__getitem__))
    for mark in marks:
        if mark not in paired:
            before = next((word for word in reversed(words[: mark.position]) if word in depths), None)
            after = next((word for word in words[mark.position :] if word in depths), None)
            mark.attach(_between(before, after, depths) if before and after else min(depths, key=depths.__getitem__))


def _pairs(marks: list[Word]) -> list[tuple[Word, Word]]:
    pairs, unclosed = [], list[Word]()
    for mark in marks:
        if unclosed and _CLOSERS[unclosed[-1].form] == mark.form:
            pairs.append((unclosed.pop(), mark))
        elif mark.form in _CLOSERS:
            unclosed.append(mark)
    return pairs


def _between(before: Word, after: Word, depths: dict[Word, int]) -> Word:
    """Of the two phrases that meet at a mark, the one that depends on the other, or else the one further out."""
    left = right = None
    boundary = after.position
    while before is not after and not (before.is_top and after.is_top):
        if depths[before] > depths[after]:
            left, before = before, before.head
        else:
            right, after = after, after.head
    if left and right:
        return right if before.position < boundary or left.label in _NEVER_SET_OFF else left
    return left or right or before
