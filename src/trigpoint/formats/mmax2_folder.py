"""The folder of an exported MMAX2 project: the files that its projects share, and putting a project in place."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.files import staged, write_chunks
from trigpoint.formats.mmax2_project import COMMON_PATHS, level_files
from trigpoint.formats.xml import Growing, child, read_xml, write_xml

SENTENCES, PHRASES = "sentence", "phrase"
_LEVEL_FILES = {level: f"Markables/$_{level}_level.xml" for level in (SENTENCES, PHRASES)}


def namespace(level: str) -> str:
    return f"www.eml.org/NameSpaces/{level}"


def _scheme(*names: str, more: str = "") -> str:
    fields = "".join(
        f'  <attribute id="{name}" name="{name}" type="freetext"><value id="{name}_text" name="{name}"/></attribute>\n'
        for name in names
    )
    return f"<annotationscheme>\n{more}{fields}</annotationscheme>\n"


_LINK = """\
  <attribute id="link" name="link" type="markable_set" style="straight" color="red" width="2"
      add_to_markableset_text="Link with this phrase" remove_from_markableset_text="Unlink this phrase"
      adopt_into_markableset_text="Link with this phrase alone" merge_into_markableset_text="Link with all of these">
    <value id="link_set" name="link"/>
  </attribute>
"""
_PATHS = f"""\
<common_paths>
  <basedata_path>Basedata/</basedata_path>
  <markable_path>Markables/</markable_path>
  <scheme_path>Schemes/</scheme_path>
  <customization_path>Customizations/</customization_path>
  <style_path>Styles/</style_path>
  <views><stylesheet>lines.xsl</stylesheet></views>
  <annotations>
    <level name="{PHRASES}" schemefile="phrase_scheme.xml" customization_file="phrase_customization.xml"
      >$_{PHRASES}_level.xml</level>
    <level name="{SENTENCES}" schemefile="sentence_scheme.xml" customization_file="sentence_customization.xml"
      at_startup="visible">$_{SENTENCES}_level.xml</level>
  </annotations>
</common_paths>
"""
_STYLE = f"""\
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
    xmlns:tool="org.eml.MMAX2.discourse.MMAX2DiscourseLoader"
    xmlns:sentence="{namespace(SENTENCES)}" xmlns:phrase="{namespace(PHRASES)}">
  <xsl:output method="text"/>
  <xsl:strip-space elements="words"/>
  <xsl:template match="word">
    <xsl:value-of select="tool:registerDiscourseElement(@id)"/>
    <xsl:if test="@comments"><xsl:text>&#10;</xsl:text></xsl:if>
    <xsl:apply-templates select="tool:getStartedMarkables(@id)" mode="line"/>
    <xsl:apply-templates select="tool:getStartedMarkables(@id)" mode="left"/>
    <xsl:value-of select="tool:setDiscourseElementStart()"/>
    <xsl:value-of select="."/>
    <xsl:value-of select="tool:setDiscourseElementEnd()"/>
    <xsl:apply-templates select="tool:getEndedMarkables(@id)" mode="right"/>
    <xsl:text>&#32;</xsl:text>
  </xsl:template>
  <xsl:template match="sentence:markable" mode="line">
    <xsl:value-of select="concat('&#10;', @tuple, ' ', @language, '&#9;')"/>
  </xsl:template>
  <xsl:template match="phrase:markable" mode="left">
    <xsl:value-of select="tool:addLeftMarkableHandle(@mmax_level, @id, '[')"/>
  </xsl:template>
  <xsl:template match="phrase:markable" mode="right">
    <xsl:value-of select="tool:addRightMarkableHandle(@mmax_level, @id, ']')"/>
  </xsl:template>
</xsl:stylesheet>
"""
# MMAX2 finds words and markables by id, which works only if a DTD declares the attribute to be one.
_SHARED_FILES = {
    COMMON_PATHS: _PATHS,
    "Basedata/words.dtd": "<!ATTLIST word id ID #REQUIRED>\n",
    "Markables/markables.dtd": "<!ATTLIST markable id ID #REQUIRED>\n",
    "Schemes/phrase_scheme.xml": _scheme("label", "index", "order", more=_LINK),
    "Schemes/sentence_scheme.xml": _scheme("tuple", "language"),
    "Customizations/phrase_customization.xml": (
        '<customization><rule pattern="!link={empty}" style="handles=red"/></customization>\n'
    ),
    "Customizations/sentence_customization.xml": "<customization/>\n",
    "Styles/lines.xsl": _STYLE,
}


def require_place(path: Path) -> None:
    """Refuse a project's name, or its folder, before anything is read."""
    if path.suffix.lower() != ".mmax":
        raise TrigpointError("MMAX2 opens only a project whose name ends in .mmax", path)
    paths_file = path.parent / COMMON_PATHS
    is_own = paths_file.is_file() and level_files(read_xml(paths_file), paths_file) == _LEVEL_FILES
    for file in (path.parent / name for name in (*_SHARED_FILES, *_own_files(path).values())):
        if file.is_dir() or (file.exists() and not is_own):
            raise TrigpointError(f"is not from an earlier export, and is in the way; put {path.name} elsewhere", file)


def save_project(path: Path, words: Growing, levels: Mapping[str, Growing]) -> None:
    """Shared files that an earlier export left are kept, since users adapt them."""
    project, files = child(None, "mmax_project"), _own_files(path)
    child(project, "words", Path(files["words"]).name)
    documents = {files[name]: own for name, own in {"words": words, **levels}.items()}
    shared = [name for name in _SHARED_FILES if not (path.parent / name).exists()]
    names = [*shared, *documents, path.name]
    with staged(path) as new:
        for name in names:
            (new / name).parent.mkdir(parents=True, exist_ok=True)
        for name in shared:
            write_chunks(new / name, [_SHARED_FILES[name]])
        for name, own in documents.items():
            own.write(new / name, f'<!DOCTYPE {own.parent.tag} SYSTEM "{own.parent.tag}.dtd">')
        write_xml(new / path.name, project)
        _move_in(new, path.parent, names)


def _own_files(path: Path) -> dict[str, str]:
    """Of the words and of each level."""
    patterns = {"words": "Basedata/$_words.xml", **_LEVEL_FILES}
    return {name: pattern.replace("$", path.stem) for name, pattern in patterns.items()}


def _move_in(new: Path, folder: Path, names: list[str]) -> None:
    """The last name is the project's own. It leaves first and arrives last, so it never opens a mix of two versions."""
    earlier = [folder / name for name in reversed(names) if (folder / name).exists()]
    copies = [file.with_name(f".{file.name}.earlier") for file in earlier]  # outside `new`, which a failure removes
    with ExitStack() as undo:
        for file, copy in zip(earlier, copies, strict=True):
            undo.callback(file.replace(copy).replace, file)
        for name in names:
            if not (parent := (folder / name).parent).exists():
                parent.mkdir()
                undo.callback(parent.rmdir)
            undo.callback((new / name).replace(folder / name).unlink)
        undo.pop_all()
    for copy in copies:
        copy.unlink()
