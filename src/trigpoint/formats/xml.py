"""XML as untrusted input: no entity is expanded, no DTD is loaded, and nothing is fetched."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

from lxml import etree

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import open_bytes, scratch_file, write_chunks, write_encoded, writing

Element = Any  # lxml's own type is private
_BLOCK = 1 << 20  # bytes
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
    read_root(path, root)
    with _reading(path), open_bytes(path) as stream:
        for _, element in etree.iterparse(stream, tag=f"{{*}}{tag}", **_SAFE):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def read_root(path: Path, root: str | None = None) -> Element:
    """For its name and attributes; the rest of the file is not read."""
    with _reading(path), open_bytes(path) as stream:
        return _checked(next(iter(etree.iterparse(stream, ("start",), **_SAFE)))[1], path, root)


def root_name(path: Path) -> str:
    return name_of(read_root(path))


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


def write_xml(path: Path, root: Element) -> None:
    write_chunks(path, [_document(root, "")])


class Growing:
    """A document with one element, `parent`, whose children are too many for memory and wait in a scratch file."""

    def __init__(self, parent: Element, file: IO[bytes], output: Path) -> None:
        self.parent, self._file, self._output = parent, file, output
        self._level = len(list(parent.iterancestors()))

    def flush(self) -> None:
        """Move the children that it has by now to the file."""
        etree.indent(self.parent, level=self._level)
        text = etree.tostring(self.parent, encoding="utf-8")
        del self.parent[:]
        self.parent.text = None
        with writing(self._output):
            self._file.write(text[text.find(b"\n") + 1 : text.rfind(b"\n") + 1])  # without the parent's own tags

    def write(self, path: Path, doctype: str = "") -> None:
        def chunks() -> Iterator[bytes]:
            yield before.rstrip(" ").encode()
            self._file.seek(0)
            yield from iter(partial(self._file.read, _BLOCK), b"")
            yield after.encode()

        child(self.parent, "gap")
        before, after = _document(self.parent.getroottree().getroot(), doctype).split("<gap/>\n")
        write_encoded(path, chunks())


@contextmanager
def growing(parent: Element, output: Path) -> Iterator[Growing]:
    with scratch_file(output) as file:
        yield Growing(parent, file, output)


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
