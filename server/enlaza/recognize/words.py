"""Turning a sentence into the encoder's input, the same way in training and in service."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import regex
from tokenizers import Tokenizer

from enlaza.names.keys import simplified
from enlaza.names.script import HAN

# Line breaks, a URL, one Han character, a word of another script, or one other visible sign.
_WORD = regex.compile(
    r"(?V1)(?P<newline>[\r\n]+)|https?://[!-~]+|\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+|[^\s\p{C}]"
)
# The encoder's vocabulary has only the plain forms of these.
_PLAIN_SIGNS = str.maketrans("“”‘’`–—―‧•・", "\"\"'''---···")
_NEWLINE = "¶"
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


class WordSplitter:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._cls, self._sep, self._unknown = (
            self._tokenizer.encode(token, add_special_tokens=False).ids[0]
            for token in ("[CLS]", "[SEP]", "[UNK]")
        )
        self._pieces = lru_cache(maxsize=100_000)(self._split_word)

    def split(self, sentence: str) -> Words:
        caseless = _caseless(sentence)
        pieces = [self._cls, *(self._pieces(_CASE_IS_GUESSED, False) if caseless else ())]
        first_pieces, spans = [], []
        for match in _WORD.finditer(simplified(sentence)):
            if match["newline"]:
                # Seen but not tagged: it may end a headline, or wrap a line inside a name.
                pieces += self._pieces(_NEWLINE, False)
                continue
            first_pieces.append(len(pieces))
            spans.append(match.span())
            pieces += self._pieces(match[0], any(match.start() in part for part in caseless))
            # A headline may end with its capitals. This piece takes the place of the space.
            ends_capitals = any(match.end() == part.stop for part in caseless)
            if ends_capitals and sentence[match.end() : match.end() + 1] in ("", " "):
                pieces += self._pieces(_NEWLINE, False)
        return Words([*pieces, self._sep], first_pieces, spans)

    def _split_word(self, word: str, guess_case: bool) -> list[int]:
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
