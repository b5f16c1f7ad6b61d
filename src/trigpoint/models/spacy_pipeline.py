"""A spaCy pipeline as a parser of source text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.schemes import UPOS, closest_scheme
from trigpoint.corpus.sentence import BLANK, Sentence
from trigpoint.execution.progress import track

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_UNNEEDED = (
    "ner", "entity_ruler", "entity_linker", "spancat", "span_ruler", "textcat", "textcat_multilabel",
    "senter", "sentencizer", "merge_entities", "merge_noun_chunks", "merge_subtokens",
)  # fmt: skip
_BATCH = 128  # sentences


class SpacyPipeline:
    """Parses our words as they are, and gives UD trees: the English and German pipelines' labels are converted."""

    def __init__(self, name: str, language: str) -> None:
        """`name` is an installed package or a folder."""
        self._nlp = _load(name)
        if self._nlp.lang not in (language.lower().replace("_", "-").partition("-")[0], "xx"):
            raise TrigpointError(
                f"the spaCy pipeline {name} is for {self._nlp.lang}, but the text is given as {language}"
            )
        parsers = [part for part in self._nlp.pipe_names if "token.dep" in self._nlp.get_pipe_meta(part).assigns]
        if not parsers:
            raise TrigpointError(f"the spaCy pipeline {name} has no dependency parser")
        self._to_ud = closest_scheme(Counter(map(_relation, self._nlp.pipe_labels.get(parsers[-1], ())))).to_ud

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """One tree for each sentence. Its words, comments, multiword tokens and MISC stay as they are."""
        docs = self._nlp.pipe((self._doc(sentence) for sentence in sentences if len(sentence)), batch_size=_BATCH)
        parsed = (
            _with_tree(one, next(docs)) if len(one) else one for one in track(sentences, "Parsing", len(sentences))
        )
        return list(map(self._to_ud, parsed) if self._to_ud else parsed)

    def _doc(self, sentence: Sentence) -> Doc:
        from spacy.tokens import Doc

        spaces = ["SpaceAfter=No" not in misc for misc in sentence.misc]
        starts: list[bool | int | None] = [word == 0 for word in range(len(sentence))]
        return Doc(self._nlp.vocab, words=list(sentence.form), spaces=spaces, sent_starts=starts)


def _load(name: str) -> Language:
    try:
        import spacy
    except ImportError as error:
        raise TrigpointError(f"parsing with {name} needs spaCy: pip install 'trigpoint[spacy]'") from error
    folder = Path(name).expanduser()
    if not (folder.is_dir() or spacy.util.is_package(name)):
        raise TrigpointError(
            f"{name} is neither a folder nor an installed spaCy pipeline; try: python -m spacy download {name}"
        )
    # The folder of an installed package holds the pipeline one level down.
    place = next((config.parent for pattern in ("", "*/") for config in folder.glob(f"{pattern}config.cfg")), name)
    try:
        return spacy.load(place, exclude=_UNNEEDED)
    except (OSError, ValueError, ImportError, AttributeError, KeyError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise TrigpointError(f"{name} cannot be loaded as a spaCy pipeline ({cause})") from error


def _relation(label: str) -> str:
    return "root" if label == "ROOT" else label or "dep"


def _with_tree(sentence: Sentence, doc: Doc) -> Sentence:
    heads = [0 if token.head.i == token.i else token.head.i + 1 for token in doc]
    relations = [_relation(token.dep_) for token in doc]
    root = heads.index(0)
    for word in range(len(heads)):
        if word != root and (heads[word] == 0 or relations[word] == "root"):  # a word that the parser left over
            heads[word], relations[word] = heads[word] or root + 1, "dep"
    relations[root] = "root"
    return replace(
        sentence,
        # The German lemmatiser gives every punctuation mark as "--".
        lemma=tuple(token.text if token.lemma_ == "--" else token.lemma_.strip() or BLANK for token in doc),
        upos=tuple(token.pos_ if token.pos_ in UPOS else "X" for token in doc),
        xpos=tuple(token.tag_ or BLANK for token in doc),
        feats=tuple("|".join(sorted(str(token.morph).split("|"), key=str.lower)) or BLANK for token in doc),
        head=tuple(heads),
        deprel=tuple(relations),
        deps=(BLANK,) * len(doc),
        extras=tuple(extra for extra in sentence.extras if "-" in extra[1][0]),  # empty nodes belong to an old parse
    )
