"""Tokenising: Moses rules for the languages that have them, ICU for scripts without spaces, else word boundaries."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, chain

import regex
lazy from icu4py.breakers import WordBreaker
lazy from sacremoses import MosesTokenizer

from trigpoint.corpus.sentence import BLANK, Sentence

# Moses has rules for more, but tears apart the combining marks of the Indic scripts and cannot segment Chinese.
_MOSES_CODES = {
    "cat": "ca", "ces": "cs", "deu": "de", "ell": "el", "eng": "en", "spa": "es", "est": "et", "fin": "fi",
    "fra": "fr", "gle": "ga", "hun": "hu", "isl": "is", "ita": "it", "lit": "lt", "lav": "lv", "nld": "nl",
    "pol": "pl", "por": "pt", "ron": "ro", "rus": "ru", "slk": "sk", "slv": "sl", "swe": "sv",
}  # fmt: skip

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTERS = rf"(?:(?![{_UNSPACED}])(?=[\p{{L}}\p{{N}}\p{{M}}\p{{Cf}}])\X)+"
_TOKEN = regex.compile(
    rf"((?:(?=[{_UNSPACED}])\X)+)|({_LETTERS}(?:(?:['’\-‐‑·]|(?<=\d)[.,:](?=\d)){_LETTERS})*['’]?|\.{{2,}}|\X)"
)
_BEYOND_MOSES = regex.compile(rf"[\p{{M}}\p{{Cf}}{_UNSPACED}]")
_OPENING_QUOTE = regex.compile(r"‘|(?<![\p{L}\p{N}\p{M}])'(?=\p{L})")


def split_at_spaces(line: str) -> list[str]:
    """The tokens of pretokenised text. Only ASCII spaces separate them, so nothing else can shift an index."""
    tokens = line.strip(" ").split(" ")
    return [token for token in tokens if token] if "" in tokens else tokens


def short_code(language: str) -> str:
    """
    >>> short_code("deu"), short_code("pt-BR"), short_code("quc")
    ('de', 'pt', 'quc')
    """
    code: str = regex.split("[-_]", language.lower())[0]
    return _MOSES_CODES.get(code, code)


class Tokenizer:
    """Splits a line into words without changing or losing a character, apart from white space.

    >>> Tokenizer("quc").words("K'o jun achi, tzi'.")
    ["K'o", 'jun', 'achi', ',', "tzi'", '.']
    """

    def __init__(self, language: str) -> None:
        self._moses_language = short_code(language) if short_code(language) in _MOSES_CODES.values() else None
        self._split = lru_cache(maxsize=1 << 18)(self._split_afresh)

    def words(self, line: str) -> list[str]:
        return [word for chunk in self._chunks(line) for word in chunk]

    def sentence(self, line: str, number: int) -> Sentence:
        """The words, with `SpaceAfter=No` where no space followed."""
        chunks = self._chunks(line)
        misc = (mark for chunk in chunks for mark in ("SpaceAfter=No",) * (len(chunk) - 1) + (BLANK,))
        return Sentence.of(chain(*chunks), line=number).with_misc(tuple(misc))

    def _chunks(self, line: str) -> list[tuple[str, ...]]:
        """The words of each stretch between spaces. Stretches repeat, so each is worked out once."""
        chunks = unicodedata.normalize("NFC", line).split()
        split, quoting = list[tuple[str, ...]](), False
        for chunk, following in zip(chunks, [*chunks[1:], ""], strict=False):
            if chunk.isascii() and chunk.isalnum():
                split.append((chunk,))
                continue
            # Whether a full stop ends an abbreviation depends on the kind of character that comes next.
            context = "a" if following[:1].islower() else "1" if following[:1].isdigit() else "A" if following else ""
            words: tuple[str, ...] = self._split(chunk, context if chunk.endswith(".") else "")
            if not self._moses_language:
                words, quoting = _close_quotes(words, quoting or bool(_OPENING_QUOTE.search(chunk)))
            split.append(words)
        return split

    def _split_afresh(self, chunk: str, context: str) -> tuple[str, ...]:
        if self._moses_language and not _BEYOND_MOSES.search(chunk):
            # Moses knows only the straight apostrophe, so take its lengths and cut the original.
            straight = chunk.replace("’", "'")
            words = _moses(self._moses_language)(f"{straight} {context}")[: -1 if context else None]
            if "".join(words) == straight:
                ends = accumulate(map(len, words))
                return tuple(chunk[end - len(word) : end] for word, end in zip(words, ends, strict=True))
        found = _TOKEN.findall(chunk)
        return tuple(word for unspaced, other in found for word in (_segmented(unspaced) if unspaced else [other]))


@lru_cache(maxsize=16)
def tokenizer_for(language: str) -> Tokenizer:
    """A shared one, which remembers the words that it has seen."""
    return Tokenizer(language)


def _close_quotes(words: tuple[str, ...], quoting: bool) -> tuple[tuple[str, ...], bool]:
    """A final apostrophe is a letter, as in K'iche', unless it closes a quotation."""
    for position, word in enumerate(words):
        if quoting and position + (len(word) > 1) and word[-1] in "'’":
            parts = (word[:-1], word[-1]) if len(word) > 1 else (word,)
            return (*words[:position], *parts, *words[position + 1 :]), False
    return words, quoting


def _segmented(run: str) -> list[str]:
    """By ICU's dictionaries, which it chooses by script."""
    return list(WordBreaker(run, "und"))


@cache
def _moses(language: str) -> Callable[[str], list[str]]:
    tokenizer = MosesTokenizer(language)
    return lambda text: tokenizer.tokenize(text, escape=False)
