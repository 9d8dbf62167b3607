"""Turning a sentence into the encoder's input, the same way in training and in service."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import regex
from tokenizers import Tokenizer

from enlaza.text.keys import simplified

# A run of line breaks, one Han character, a word of another script, or one other visible sign.
_WORD = regex.compile(r"(?V1)(?P<newline>[\r\n]+)|\p{Han}|[[\p{L}\p{N}\p{M}]--\p{Han}]+|[^\s\p{C}]")
# The encoder's vocabulary has only the plain forms of these.
_PLAIN_SIGNS = str.maketrans("“”‘’`–—―‧•・", "\"\"'''---···")
_NEWLINE = "¶"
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
            self._tokenizer.token_to_id(token) for token in ("[CLS]", "[SEP]", "[UNK]")
        )
        self._pieces = lru_cache(maxsize=100_000)(self._split_word)

    def split(self, sentence: str) -> Words:
        pieces, first_pieces, spans = [self._cls], [], []
        for match in _WORD.finditer(simplified(sentence)):
            if match["newline"]:
                # Seen but not tagged: it may end a headline, or wrap a line inside a name.
                pieces += self._pieces(_NEWLINE)
                continue
            first_pieces.append(len(pieces))
            spans.append(match.span())
            pieces += self._pieces(match[0])
        return Words([*pieces, self._sep], first_pieces, spans)

    def _split_word(self, word: str) -> list[int]:
        plain = unicodedata.normalize("NFKC", word).translate(_PLAIN_SIGNS)
        if plain.isupper() and len(plain) > _LONGEST_ACRONYM:
            plain = plain.capitalize()  # The vocabulary knows "Japan", and shreds "JAPAN".
        pieces = self._tokenizer.encode(plain, add_special_tokens=False).ids
        return pieces[: min(len(word), _MAX_PIECES)] or [self._unknown]
