"""XML as untrusted input: no entity is expanded, no DTD is loaded, and nothing is fetched."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from lxml import etree

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import open_bytes, write_chunks

Element = Any  # lxml's own type is private
_SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


def read_xml(path: Path, root: str | None = None) -> Element:
    with _reading(path), open_bytes(path) as stream:
        return _checked(etree.parse(stream, etree.XMLParser(**_SAFE)).getroot(), path, root)


def read_elements(path: Path, root: str, tag: str) -> Iterator[Element]:
    """The elements with this tag, one at a time, so that a file of any size needs little memory."""
    if (found := root_name(path)) != root:
        raise TrigpointError(f"expected <{root}> but found <{found}>", path)
    with _reading(path), open_bytes(path) as stream:
        for _, element in etree.iterparse(stream, tag=f"{{*}}{tag}", **_SAFE):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def root_name(path: Path) -> str:
    with _reading(path), open_bytes(path) as stream:
        return name_of(_checked(next(iter(etree.iterparse(stream, ("start",), **_SAFE)))[1], path, None))


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str, path: Path) -> str:
    if (value := element.get(name)) is None:
        raise TrigpointError(f"<{name_of(element)}> lacks the attribute {name}", path, element.sourceline)
    return str(value)


def beside(path: Path, name: str) -> Path:
    """A file that another names, which may since have been gzipped or unpacked."""
    named = path.parent / name.replace("\\", "/")
    return next(
        (one for one in (named, Path(f"{named}.gz"), Path(str(named).removesuffix(".gz"))) if one.is_file()), named
    )


def child(parent: Element | None, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    try:
        element = etree.Element(tag, attributes) if parent is None else etree.SubElement(parent, tag, attributes)
        element.text = text
    except ValueError as error:
        raise TrigpointError(f"XML cannot hold the control characters in {text or attributes!r}") from error
    return element


def write_xml(path: Path, root: Element, doctype: str = "") -> None:
    write_chunks(path, [_document(root, doctype)])


def write_elements(path: Path, parent: Element, elements: Iterable[Element]) -> None:
    """The document of an empty `parent`, with `elements` written into it one at a time."""
    level = len(list(child(parent, "gap").iterancestors()))

    def line(element: Element) -> str:
        etree.indent(element, level=level)
        return f"{'  ' * level}{etree.tostring(element, encoding='unicode')}\n"

    before, after = _document(parent.getroottree().getroot(), "").split(line(parent[0]))
    write_chunks(path, chain([before], map(line, elements), [after]))


def _document(root: Element, doctype: str) -> str:
    header = '<?xml version="1.0" encoding="UTF-8"?>\n' + (f"{doctype}\n" if doctype else "")
    return header + str(etree.tostring(root, encoding="unicode", pretty_print=True))


def _checked(root: Element, path: Path, expected: str | None) -> Element:
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise TrigpointError("declares XML entities, which are never expanded; replace them with their text", path, 1)
    if expected and name_of(root) != expected:
        raise TrigpointError(f"expected <{expected}> but found <{name_of(root)}>", path, root.sourceline)
    return root


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise TrigpointError(
            f"is not well-formed XML ({str(error.msg).rpartition(', line')[0] or error.msg})", path, error.lineno
        ) from error
