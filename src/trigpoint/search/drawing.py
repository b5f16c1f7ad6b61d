"""A scene as SVG. The page shows the very drawing that is exported, and finds its parts by class and `data-`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from itertools import pairwise, starmap
from typing import NamedTuple

from trigpoint.search.geometry import SMALL_SIZE, WORD_SIZE, Interval, label_of, levels, placed_words, text_width
from trigpoint.search.scene import Line, Scene

_INK, _FAINT, _LINK, _DOUBT, _DISPUTE = "#1d2530", "#687385", "#6f8cb0", "#b45f06", "#ffdcd6"
_INDEX_COLOURS = (
    "#9c6b00", "#5d6b7e", "#1f66c1", "#c8431f", "#1c8049", "#8a3fc0", "#087f8c", "#c02a7a", "#65780c", "#4a4ad0",
)  # fmt: skip
_FUNCTION_COLOURS = {"subj": "#1f66c1", "iobj": "#8a3fc0", "obj": "#c8431f", "comp": "#1c8049", "obl": "#087f8c"}
_FONTS = "'Noto Sans', 'Helvetica Neue', Arial, sans-serif"
_MARGIN, _WORD_HEIGHT, _TAG_HEIGHT, _ARC_STEP, _BRACKET_STEP, _LINK_HEIGHT = 12, 24, 11, 16, 15, 36
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class _Arc(NamedTuple):
    verb: int
    word: int
    label: str
    colour: str
    score: float | None  # none for `?`


def svg_of(scene: Scene) -> str:
    placed, width = placed_words(scene.lines)
    left = _MARGIN * 2 + max(text_width(line.language, WORD_SIZE) for line in scene.lines)
    bands, top = list[_Band](), float(_MARGIN)
    for line, rooms in zip(scene.lines, placed, strict=True):
        bands.append(_Band(line, [(start + left, end + left) for start, end in rooms], top))
        top = bands[-1].bottom + (_LINK_HEIGHT if scene.links else _MARGIN)
    size = {"width": left + width + 2 * _MARGIN, "height": bands[-1].bottom + _MARGIN}
    links = (link for upper, lower in pairwise(bands) for link in _links(scene, upper, lower))
    names = (
        _text(band.line.language, _MARGIN, band.top_of_words + 17, fill=_FAINT, font_weight="bold", text_anchor="start")
        for band in bands
    )
    backdrop = _element("rect", width=left - 4, height=size["height"], fill="white")
    parts = [
        _element("rect", "", fill="white", **size),
        _element("g", "".join(links), fill="none", stroke=_LINK),
        *(band.svg() for band in bands),
        _element("g", backdrop + "".join(names), class_="languages"),
    ]
    return _element(
        "svg", "\n".join(["", *parts, ""]), xmlns="http://www.w3.org/2000/svg", font_family=_FONTS, font_size=WORD_SIZE,
        viewBox="0 0 {width:.1f} {height:.1f}".format(**size), text_anchor="middle", **size,
    )  # fmt: skip


class _Band:
    """One language: arcs above its words, and brackets below."""

    def __init__(self, line: Line, rooms: list[Interval], top: float) -> None:
        self.line, self.rooms, self.top = line, rooms, top
        self.middles = [(left + right) / 2 for left, right in rooms]
        self._arcs = [
            _Arc(own.predicate, own.word, label_of(own), _function_colour(own.function), own.score)
            for own in line.arguments
        ] + [_Arc(*pair, "?", _DOUBT, None) for pair in line.unsure]
        self._arc_levels = levels(list(map(self._reach, self._arcs)))
        self._bracket_levels = levels([bracket[:2] for bracket in line.tree.brackets])
        self.top_of_words = top + (_ARC_STEP * max(self._arc_levels) + 8 if self._arcs else 0)
        self.foot_of_words = self.top_of_words + _WORD_HEIGHT + _TAG_HEIGHT * bool(line.tree.tags)
        self.bottom = self.foot_of_words + _BRACKET_STEP * max(self._bracket_levels, default=0)

    def svg(self) -> str:
        parts = [
            *map(self._word, range(len(self.rooms))),
            *map(self._arc, self._arcs, self._arc_levels, strict=True),
            *map(self._bracket, range(len(self._bracket_levels)), self._bracket_levels, strict=True),
        ]
        kind = "line" + " proposal" * self.line.is_proposal
        return _element("g", "\n".join(parts), class_=kind, data_language=self.line.language)

    def _word(self, word: int) -> str:
        (left, right), x, y, tree = self.rooms[word], self.middles[word], self.top_of_words, self.line.tree
        parts = _element("rect", x=left + 1, y=y, width=right - left - 2, height=_WORD_HEIGHT, rx=4, fill="none")
        parts += _text(tree.words[word], x, y + 17, fill=_INK, direction="rtl" if self._is_mirrored else "ltr")
        if tree.tags:
            parts += _text(tree.tags[word], x, self.foot_of_words - 2, fill=_FAINT, font_size=SMALL_SIZE - 1)
        return _element("g", parts, class_="word", data_word=word)

    @property
    def _is_mirrored(self) -> bool:
        return self.middles[0] > self.middles[-1]

    def _ends(self, arc: _Arc) -> Interval:
        """An arc leaves its verb off centre, so that those to the left and to the right stay apart."""
        start, end = self.middles[arc.verb], self.middles[arc.word]
        return start + (6 if end > start else -6), end

    def _reach(self, arc: _Arc) -> Interval:
        start, end = self._ends(arc)
        half = max(abs(end - start), text_width(arc.label, SMALL_SIZE) + 6) / 2
        return (start + end) / 2 - half, (start + end) / 2 + half

    def _arc(self, arc: _Arc, level: int) -> str:
        (start, end), foot = self._ends(arc), self.top_of_words
        y, bend, middle = foot - 3 - _ARC_STEP * level, 7 if end > start else -7, (start + end) / 2
        course = _path("M", start, foot, "V", y + 7, "q", 0, -7, bend, -7, "H", end - bend, "q", bend, 0, bend, 7)
        opacity, width = 0.3 + 0.7 * (1 if arc.score is None else arc.score), text_width(arc.label, SMALL_SIZE) + 6
        stroke = {"stroke_width": 1.3, "stroke_dasharray": "3 3" if arc.score is None else None, "opacity": opacity}
        parts = [
            _element("path", "", d=course + _path("V", foot - 4), fill="none", stroke=arc.colour, **stroke),
            _element("path", d=_path("M", end, foot, "l -3.5 -6 h 7 z"), fill=arc.colour, opacity=opacity),
            _element("rect", x=middle - width / 2, y=y - 7, width=width, height=14, rx=4, fill="white"),
            _text(arc.label, middle, y + 3.5, fill=arc.colour, font_size=SMALL_SIZE, font_weight=600),
        ]
        return _element("g", "".join(parts), class_="arc", data_verb=arc.verb, data_word=arc.word)

    def _bracket(self, place: int, level: int) -> str:
        line, (start, end, number) = self.line, self.line.tree.brackets[place]
        edges = [*self.rooms[start], *self.rooms[end - 1]]
        left, right, y = min(edges) + 2, max(edges) - 2, self.foot_of_words + _BRACKET_STEP * level - 6
        colour, label = _INDEX_COLOURS[number % len(_INDEX_COLOURS)], f"{number} {line.tree.labels.get(number, '')}"
        label = label.strip() if text_width(label, SMALL_SIZE) + 16 < right - left else str(number)
        middle, width = (left + right) / 2, text_width(label, SMALL_SIZE) + 6
        backdrop = _DISPUTE if number in line.disputed else "none"
        fill, ink = ("white", colour) if line.is_proposal else (colour, "white")
        stroke = {"stroke": colour, "stroke_width": 1.6, "stroke_dasharray": "4 3" if line.is_proposal else None}
        grips = zip(("end", "start") if self._is_mirrored else ("start", "end"), (left - 2, right - 6), strict=True)
        parts = [
            _element("rect", x=left - 2, y=y - 8, width=right - left + 4, height=_BRACKET_STEP, rx=3, fill=backdrop),
            _element("path", "", d=_path("M", left, y - 7, "V", y, "H", right, "v -7"), fill="none", **stroke),
            *(
                _element("rect", x=x, y=y - 8, width=8, height=_BRACKET_STEP, fill="none", data_edge=edge)
                for edge, x in grips
            ),
            _element("rect", x=middle - width / 2, y=y - 6, width=width, height=12, rx=6, fill=fill, stroke=colour),
            _text(label, middle, y + 3.5, fill=ink, font_size=SMALL_SIZE, font_weight="bold"),
        ]
        kind = "bracket" + " disputed" * (number in line.disputed)
        return _element("g", "".join(parts), class_=kind, data_number=number, data_start=start, data_end=end)


def _links(scene: Scene, upper: _Band, lower: _Band) -> Iterator[str]:
    first, second, half = upper.line.language, lower.line.language, (upper.bottom + lower.top) / 2
    for word, other, probability in scene.between(first, second):
        start, end = upper.middles[word], lower.middles[other]
        course = _path("M", start, upper.foot_of_words + 1, "V", upper.bottom, "C", start, half, end, half, end)
        yield _element(
            "path", d=course + _path(lower.top, "V", lower.top_of_words), opacity=0.08 + 0.62 * probability,
            class_="link", data_ends=f"{first}:{word} {second}:{other}",
        )  # fmt: skip


def _function_colour(function: str) -> str:
    return next((colour for part, colour in _FUNCTION_COLOURS.items() if part in function.lower()), _FAINT)


def _path(*items: str | float) -> str:
    return " ".join([item if isinstance(item, str) else f"{item:.1f}" for item in items]) + " "


def _text(text: str, x: float, y: float, **attributes: object) -> str:
    return _element("text", _escaped(text), x=x, y=y, **attributes)


def _element(name: str, content: str = "", /, **attributes: object) -> str:
    """`content` is markup."""
    listed = "".join(starmap(_attribute, attributes.items()))
    return f"<{name}{listed}>{content}</{name}>" if content else f"<{name}{listed}/>"


@lru_cache(1 << 14, typed=True)  # a row is drawn again after each edit, and little of it moves
def _attribute(name: str, value: object) -> str:
    """In the name, `_` stands for a hyphen."""
    text = round(value, 2) if isinstance(value, int | float) else _escaped(str(value))
    return "" if value is None else f' {name.strip("_").replace("_", "-")}="{text}"'


def _escaped(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))
