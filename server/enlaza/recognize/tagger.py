"""The joint English, Spanish and Chinese tagger."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from enlaza.document import EntityType, Kind, Language, Mention, Reading, Span
from enlaza.inference.cache import built_once, fingerprint
from enlaza.inference.encoder import Encoder, Matrix, assemble
from enlaza.inference.hub import BaseModel
from enlaza.inference.numeric import softmax
from enlaza.inference.shared import SharedBatches
from enlaza.inference.shipped import ModelInfo
from enlaza.inference.weights import WEIGHTS
from enlaza.recognize.decoding import Lattice, Spans
from enlaza.recognize.recognizer import Found
from enlaza.recognize.tags import KINDS, TAG_COUNT, TYPES
from enlaza.recognize.window import WindowWords
from enlaza.recognize.words import WordSplitter
from enlaza.settings import Settings
from enlaza.steps import Steps
from enlaza.text.sentences import Window

_TAGS, _CATEGORIES = slice(TAG_COUNT), slice(TAG_COUNT, None)
_LEAST_ALTERNATIVE = 0.003


class _Card(msgspec.Struct):
    version: str
    base: BaseModel


class _Span(NamedTuple):
    start: int
    end: int
    first: int
    """Its first word, among the window's."""
    last: int
    kind: Kind
    probability: float
    """That it is a name."""


class Tagger:
    def __init__(self, folder: Path, settings: Settings) -> None:
        card = msgspec.toml.decode((folder / "recipe.toml").read_bytes(), type=_Card)
        self.info = ModelInfo(
            "tagger", card.version, fingerprint([folder / WEIGHTS], repr(card.base))
        )
        assembled = built_once(
            settings.cache / f"tagger-{self.info.fingerprint}",
            partial(assemble, card.base, settings.base_model, folder / WEIGHTS),
        )
        self._splitter = WordSplitter(assembled / "tokenizer.json")
        self._encoder = Encoder(assembled, settings)
        self._states = SharedBatches(self._encoder.states)

    def recognize(self, window: Window, lang: Language, given: Sequence[Span]) -> Steps[Found]:
        split = [(sentence, self._splitter.split(sentence.text)) for sentence in window]
        split = [(sentence, words) for sentence, words in split if words.spans]
        if not split:
            return Found([])
        by_piece = yield from self._states([words.pieces for _, words in split])
        pairs = zip(by_piece, split, strict=True)
        states = np.concatenate([its[words.first_pieces] for its, (_, words) in pairs])
        words = WindowWords(split)
        lattice = Lattice(self._encoder.scores(states, _TAGS), words.line_starts)
        found, alternatives = _chosen(lattice.spans(), words)
        known = [*_given(given, words, [*found, *alternatives]), *found]
        if not known and not alternatives:
            return Found([])
        readings, types = self._read([*known, *alternatives], states, lattice)
        mentions = []
        for at, span in enumerate(known):
            text = words.text(span.first, span.start, span.end)
            has_reading = span.kind is Kind.NAM or at < len(known) - len(found)
            reading = readings[at] if has_reading else None
            mentions.append(
                Mention(span.start, span.end, text, types[at], span.kind, reading=reading)
            )
        return Found(mentions, readings[len(known) :])

    def _read(
        self, spans: Sequence[_Span], states: Matrix, lattice: Lattice
    ) -> tuple[list[Reading], list[EntityType]]:
        """Each span's reading as a name, and its likeliest type as the kind that it is."""
        firsts, lasts, kinds = np.array([(s.first, s.last, KINDS.index(s.kind)) for s in spans]).T
        types = lattice.types(firsts, lasts, kinds)
        likeliest = [TYPES[at] for at in types.argmax(axis=1).tolist()]
        if kinds.any():
            types = lattice.types(firsts, lasts, np.zeros_like(kinds))
        lengths = lasts - firsts + 1
        offsets = lengths.cumsum() - lengths
        inside = np.arange(lengths.sum()) + (firsts - offsets).repeat(lengths)
        sums = np.add.reduceat(self._encoder.scores(states[inside], _CATEGORIES), offsets)
        categories = softmax(sums / lengths[:, None])
        rows = zip(spans, types.tolist(), categories.tolist(), strict=True)
        return [
            Reading(s.start, s.end, s.probability, tuple(t), tuple(c)) for s, t, c in rows
        ], likeliest


def _chosen(spans: Spans, words: WindowWords) -> tuple[list[_Span], list[_Span]]:
    """The best tagging's spans, and the plausible names outside it."""
    of_name = spans.probabilities * (spans.kinds == KINDS.index(Kind.NAM))
    others = of_name >= _LEAST_ALTERNATIVE
    others[spans.best] = False

    def located(chosen: Sequence[int] | NDArray[np.bool_]) -> list[_Span]:
        columns = (
            column[chosen].tolist() for column in (spans.firsts, spans.lasts, spans.kinds, of_name)
        )
        return [
            _Span(*offsets, first, last, KINDS[kind], probability)
            for first, last, kind, probability in zip(*columns, strict=True)
            if (offsets := words.offsets(first, last))
        ]

    return located(spans.best), sorted(located(others))


def _given(given: Sequence[Span], words: WindowWords, plausible: Sequence[_Span]) -> list[_Span]:
    if not given:
        return []
    probabilities = {
        (span.first, span.last): span.probability for span in plausible if span.probability
    }
    return [
        _Span(span.start, span.end, *ends, span.kind, probabilities.get(ends, 0.0))
        for span in given
        if (ends := words.ends(span))
    ]
