"""An input's entries as text that is not parsed yet, which is cheap to store and to send to a worker."""

from dataclasses import dataclass
from pathlib import Path

from trigpoint.corpus.errors import TrigpointError
from trigpoint.corpus.sentence import Sentence
from trigpoint.formats.conllu import parse_sentence
from trigpoint.formats.plain import require_within_limits
from trigpoint.text.tokenizer import short_code, split_at_spaces, tokenizer_for

Record = tuple[str, int, str]  # an id or nothing, a line number, and a row of plain text or a sentence of CoNLL-U


@dataclass(frozen=True)
class Reading:
    """How an input's records become sentences."""

    language: str
    path: Path
    plain: bool
    pretokenized: bool = False
    has_marks: bool = False

    def sentence(self, record: Record) -> Sentence:
        row_id, line, text = record
        if not self.plain:
            return parse_sentence(text.split("\n"), self.path, line)
        if self.pretokenized:
            sentence = Sentence.of(split_at_spaces(text), line=line)
        else:
            sentence = tokenizer_for(self.language).sentence(text, line)
        require_within_limits(sentence.form, len(text), self.path, line)
        return sentence.with_comment("sent_id", row_id) if row_id else sentence

    def words(self, text: str, line: int) -> list[str]:
        """Of a row of plain text; much faster than `sentence`."""
        words = split_at_spaces(text) if self.pretokenized else tokenizer_for(self.language).words(text)
        require_within_limits(words, len(text), self.path, line)
        return words


def places_named(language: str, names: list[str]) -> list[int]:
    """The names that stand for a language: itself in any case, or else its regional and three-letter forms."""
    exact = [place for place, name in enumerate(names) if _folded(name) == _folded(language)]
    if exact or len(_folded(language).split("-")) > 1:
        return exact
    return [place for place, name in enumerate(names) if short_code(name.strip()) == short_code(language)]


def column_number(column: str, count: int, path: Path) -> int:
    if not (column.isdecimal() and 1 <= int(column) <= count):
        raise TrigpointError(f"has no column {column}; they are numbered from 1 to {count}", path)
    return int(column) - 1


def _folded(name: str) -> str:
    return name.strip().lower().replace("_", "-")
