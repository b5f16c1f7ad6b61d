"""Translation memories in TMX: a row for each unit, which is empty where the unit lacks the language."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.records import Record, places_named
from trigpoint.formats.xml import Element, name_of, read_elements

_CODE = ("bpt", "ept", "ph", "it", "ut")  # their content is the original document's formatting
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tmx(path: Path, language: str) -> Iterator[Record]:
    seen, is_found = dict[str, None](), False
    named = cache(lambda names: places_named(language, list(names)))
    for unit in read_elements(path, "tmx", "tu"):
        variants = unit.findall("{*}tuv")
        names = tuple((one.get(_LANGUAGE) or one.get("lang") or "").lower() for one in variants)
        seen |= dict.fromkeys(names)
        places = named(names)
        if len(regions := sorted({names[place] for place in places})) > 1:
            raise TrigpointError(f"has {' and '.join(regions)}; name one as the language", path, unit.sourceline)
        segment = variants[places[0]].find("{*}seg") if places else None
        is_found = is_found or segment is not None
        text = "" if segment is None else "".join(_text(segment))
        yield "", unit.sourceline, text.replace("\n", " ").replace("\t", " ")
    if not is_found:
        raise TrigpointError(f"has no text in {language}; its languages are {', '.join(seen) or 'none'}", path)


def _text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if not isinstance(child.tag, str):
            yield child.text  # an entity that is not declared stays as it was written
        elif name_of(child) not in _CODE:
            yield from _text(child)
        yield child.tail or ""
