"""Turning a sentence into the encoder's input, the same way in training and in service."""

import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, compress, count
from operator import itemgetter
from pathlib import Path

import regex
from tokenizers import Tokenizer

from enlaza.names.keys import simplified
from enlaza.names.script import HAN

# One Han character, a URL, a word of another script, one other visible sign, line breaks, or a
# space between Han characters.
_WORD = regex.compile(
    r"(?V1)\p{Han}|https?://[!-~]+|[[\p{L}\p{N}\p{M}]--\p{Han}]+|[^\s\p{C}]|[\r\n]+"
    r"|(?<=\p{Han})\p{Zs}+(?=\p{Han})"
)
# The encoder's vocabulary has only the plain forms of these.
_PLAIN_SIGNS = str.maketrans("“”‘’`–—―‧•・", "\"\"'''---···")
_NEWLINE, _SPACE = "¶", "¬"
_CASE_IS_GUESSED = "§"
_CAPITALS = regex.compile(r"\b\p{Lu}++(?:[ ,:'’-]++\p{Lu}++\b){3,}")
_CAPITALS_COST = 1.3  # How much more usual a capitalised spelling must be to win.
_MAX_PIECES = 8
_LONGEST_ACRONYM = 4


@dataclass(frozen=True, slots=True)
class Words:
    pieces: list[int]
    """Word-piece ids, from [CLS] to [SEP]."""
    first_pieces: list[int]
    """Where in `pieces` each word starts."""
    spans: list[tuple[int, int]]
    """Each word's offsets in the sentence."""
    line_starts: list[int]
    """The words that follow a line break."""

    def overlapping(self, start: int, end: int) -> range:
        """The words that have a character between these offsets."""
        return _overlapping(self.spans, start, end)


class WordSplitter:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._cls, self._sep, self._unknown = (
            self._tokenizer.encode(token, add_special_tokens=False).ids[0]
            for token in ("[CLS]", "[SEP]", "[UNK]")
        )
        self._pieces = lru_cache(maxsize=100_000)(self._split_word)

    def split(self, sentence: str) -> Words:
        matches = list(_WORD.finditer(simplified(sentence)))
        texts, spans = [match[0] for match in matches], [match.span() for match in matches]
        by_word, opening = list(map(self._pieces, texts)), [self._cls]
        if caseless := _caseless(sentence):
            opening += self._pieces(_CASE_IS_GUESSED)
        for part in caseless:
            for at in _overlapping(spans, part.start, part.stop):
                by_word[at] = self._pieces(texts[at], True)
                # A headline may end with its capitals. This piece takes the place of the space.
                if spans[at][1] == part.stop and sentence[part.stop : part.stop + 1] in ("", " "):
                    by_word[at] = by_word[at] + self._pieces(_NEWLINE)
        *first_pieces, _ = accumulate(map(len, by_word), initial=len(opening))
        line_starts = []
        # Line breaks and spaces are seen, but are not words.
        for gone, at in enumerate(compress(count(), map(str.isspace, texts))):
            del spans[at - gone], first_pieces[at - gone]
            if texts[at][0] in "\r\n":
                line_starts.append(at - gone)
        pieces = [*opening, *chain.from_iterable(by_word), self._sep]
        return Words(pieces, first_pieces, spans, line_starts)

    def _split_word(self, word: str, guess_case: bool = False) -> list[int]:
        if word.isspace():
            return self._pieces(_NEWLINE if word[0] in "\r\n" else _SPACE)
        plain = unicodedata.normalize("NFKC", word).translate(_PLAIN_SIGNS)
        spellings = [plain]
        if guess_case:
            spellings = [plain.lower(), plain.capitalize(), plain.upper()]
        elif plain.isupper() and len(plain) > _LONGEST_ACRONYM:
            spellings.append(plain.capitalize())
        # The vocabulary is in order of frequency, so it knows that "japan" and "JAPAN" are "Japan".
        options = [self._tokenizer.encode(one, add_special_tokens=False).ids for one in spellings]
        pieces = min(
            options,
            key=lambda ids: (len(ids), sum(ids[:1]) * (1 if ids is options[0] else _CAPITALS_COST)),
        )
        return pieces[: min(len(word), _MAX_PIECES)] or [self._unknown]


def _caseless(sentence: str) -> list[range]:
    """Where letter case says nothing: a sentence all in lower case, or a run of capitals."""
    if sentence.islower() and not HAN.search(sentence):
        return [range(len(sentence))]
    return [range(*run.span()) for run in _CAPITALS.finditer(sentence)]


def _overlapping(spans: list[tuple[int, int]], start: int, end: int) -> range:
    first = bisect_right(spans, start, key=itemgetter(1))
    return range(first, bisect_left(spans, end, key=itemgetter(0)))
