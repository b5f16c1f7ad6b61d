"""Telling from some files what they are to each other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.formats.inputs import LINK_FORMATS, Input
from trigpoint.formats.tree_files import names_languages
from trigpoint.search.collection import Collection, Settings
from trigpoint.search.texts import Texts
from trigpoint.search.treebanks import Treebanks


def open_collection(files: Sequence[Input], settings: Settings) -> Collection:
    """Texts, or a treebank and perhaps a second annotator's; and among them, any files of word links."""
    settings = replace(settings, links=[_named(one) for one in files if one.kind in LINK_FORMATS])
    files = [one for one in files if one.kind not in LINK_FORMATS]
    if not files:
        raise TrigpointError("give a .lean file, or texts as LANG=FILE")
    if treebanks := [one for one in files if not one.language or names_languages(one)]:
        if len(files) > min(len(treebanks), 2):
            raise TrigpointError("a treebank opens alone, or beside one other for comparison", treebanks[0].path)
        if settings.target:
            raise TrigpointError("has brackets, and no target to choose", treebanks[0].path)
        return Treebanks(files, settings)
    language, count = Counter(one.language for one in files).most_common(1)[0]
    if count > 1:
        raise TrigpointError(f"two inputs are called {language}; call one {language}-2, for example")
    return Texts(files, settings)


def _named(links: Input) -> Input:
    """`nl.conllu.de.links` names its source."""
    language = links.language or Path(links.path.name.removesuffix(".gz")).with_suffix("").suffix[1:]
    if not language:
        raise TrigpointError("does not say which source these links start from; give it as LANG=FILE", links.path)
    return replace(links, language=language)
