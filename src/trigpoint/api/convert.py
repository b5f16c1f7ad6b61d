"""Converting between formats."""

import logging
from pathlib import Path

from trigpoint.api.settings import File, sentence_format
from trigpoint.corpus.choices import Format
from trigpoint.corpus.spans import has_spans
from trigpoint.formats.files import require_writable
from trigpoint.formats.inputs import LINK_FORMATS, Input, write_sentences
from trigpoint.formats.link_files import link_format, read_links, write_links
from trigpoint.text.rows import prepared_sentences

log = logging.getLogger(__name__)


def convert(
    source: str | Input,
    output: File,
    *,
    output_format: Format | None = None,
    pretokenized: bool = False,
    links_base: int = 0,
) -> None:
    """Write a file in another format. What the new format cannot hold is counted and reported.

    Args:
        source: The file, as `LANG=FILE`.
        output: Where to write it.
        output_format: The output's format, if its name does not tell.
        pretokenized: Split plain text at ASCII spaces only.
        links_base: 1 if the input is a Pharaoh file that counts from 1.
    """
    file, path = Input.of(source), Path(output)
    require_writable(path, [file.path])
    if file.kind in LINK_FORMATS:
        links = read_links(file.path, file.kind, base=links_base)
        write_links(path, [links], link_format(path, output_format), None, scores=False, marks=True)
        return
    kind, text = sentence_format(path, output_format), file.read(pretokenized=pretokenized)
    sentences = text.sentences if kind in (file.kind, "text") else prepared_sentences(text, split=False)
    if kind != "conllu" and (lost := sum(s.is_annotated or (kind == "text" and has_spans(s)) for s in sentences)):
        log.warning("%s cannot hold the annotation of %d sentences", path, lost)
    write_sentences(path, sentences, kind)
