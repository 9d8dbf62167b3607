"""Our own translator of Spanish and Chinese names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from enlaza.document import EntityType
from enlaza.inference.cache import built_once, fingerprint
from enlaza.inference.marian import Marian, assemble
from enlaza.inference.memo import Memo
from enlaza.inference.shipped import ModelInfo
from enlaza.inference.weights import WEIGHTS
from enlaza.languages import RULES
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin, Query
from enlaza.names.keys import name_key, name_words
from enlaza.names.script import has_han
from enlaza.names.sounds import pinyin
from enlaza.names.variants import bare_key, without_generic_words
from enlaza.settings import Settings
from enlaza.translate.dictionary import load_dictionary
from enlaza.translate.rescoring import near_names
from enlaza.translate.translator import English

PIECES = "names.spm"

_HAN_BEAM, _ALPHABET_BEAM = 5, 3  # A transliteration leaves more in doubt.
_MAX_STEPS = 32
_REMEMBERED = 20_000
_LEAST_TRUST = 1e-3
"""As a share of the best hypothesis's."""
_IN_THE_DICTIONARY, _CHINESE_NAME, _UNCHANGED, _ROMANISED = 0.6, 0.4, 0.1, 0.003
_AGAINST_PINYIN = 0.1
"""The trust that another reading of a Chinese personal name needs: 张龙 is not Zhang Rong."""
_LONGEST_ROMANISED = 4


class _Card(msgspec.Struct):
    version: str
    shape: dict[str, Any]


def plain_name(name: str) -> str:
    """The translator reads and writes folded words, since the KB is searched by folded keys."""
    return " ".join(name_words(name))


def _best_first(names: Sequence[Name]) -> tuple[Name, ...]:
    return tuple(sorted(names, key=lambda name: (name.origin is not Origin.ATTESTED, -name.trust)))


class NameTranslator:
    names_a_step = 48

    def __init__(self, folder: Path, settings: Settings) -> None:
        card = msgspec.toml.decode((folder / "recipe.toml").read_bytes(), type=_Card)
        files = folder / PIECES, folder / WEIGHTS
        self.info = ModelInfo("translator", card.version, fingerprint(files, repr(card.shape)))
        assembled = built_once(
            settings.cache / f"translator-{self.info.fingerprint}",
            partial(assemble, card.shape, *files),
        )
        self._model = model = Marian(assembled, settings)
        self._dictionary = load_dictionary(settings.cache)
        self._beam = Memo(self._decoded, _REMEMBERED)
        self._scores: Memo[tuple[str, tuple[str, ...]], list[float]] = Memo(
            lambda asked: [model.probabilities(*one, _MAX_STEPS) for one in asked], _REMEMBERED
        )

    def translate(self, queries: Sequence[Query], text: str, profiles: Profiles) -> list[English]:
        """A name in Latin script in Chinese text is its own translation."""
        glosses = [
            [Name(n.text, Origin.ATTESTED) for n in query.best_names() if not has_han(n.text)]
            if RULES[query.lang].latin_is_english
            else []
            for query in queries
        ]
        asked = [(query.names[0].text, query.type) for query in queries]
        pairs = zip(glosses, self.hypotheses(asked, profiles), asked, strict=True)
        return [
            English((*own, *(found if not own or has_han(name) else ())))
            for own, found, (name, _) in pairs
        ]

    def hypotheses(
        self, names: Sequence[tuple[str, EntityType | None]], profiles: Profiles | None = None
    ) -> list[tuple[Name, ...]]:
        """Each name's English forms, the best first. With a KB, also its names that are near."""
        sources = [plain_name(name) for name, _ in names]
        return [
            self._combined(source, type_, beam, profiles)
            for source, (_, type_), beam in zip(sources, names, self._beam(sources), strict=True)
        ]

    def trust(self, source: str, names: Sequence[str]) -> dict[str, float]:
        """The probability that the model gives to each of these plain translations."""
        return dict(zip(names, self._scores([(source, tuple(names))])[0], strict=True))

    def _decoded(self, sources: Sequence[str]) -> list[dict[str, float]]:
        found: dict[str, dict[str, float]] = {}
        for is_han, beam in ((True, _HAN_BEAM), (False, _ALPHABET_BEAM)):
            alike = [source for source in sources if has_han(source) == is_han]
            found |= zip(alike, self._model.translate(alike, beam, _MAX_STEPS), strict=True)
        return [found[source] for source in sources]

    def _combined(
        self,
        source: str,
        type_: EntityType | None,
        beam: Mapping[str, float],
        profiles: Profiles | None,
    ) -> tuple[Name, ...]:
        known = {name.text: name for name in self._without_a_model(source, type_)}
        least = _LEAST_TRUST * max(beam.values(), default=0)
        if type_ is EntityType.PER and self._surname(name_key(source)):
            least = _AGAINST_PINYIN
        beginnings = self._beginnings(source)

        def plausible(trusts: Mapping[str, float], origin: Origin) -> list[Name]:
            return [
                Name(text, origin, trust)
                for text, trust in trusts.items()
                if text.strip() and trust > least and text not in known and text not in beginnings
            ]

        names = _best_first(
            [
                replace(name, trust=max(name.trust, beam.get(text, 0)))
                for text, name in known.items()
            ]
            + plausible(beam, Origin.MODEL)
        )
        texts = [name.text for name in names]
        if profiles and texts[:1] != [source] and (near := near_names(profiles, texts)):
            unseen = [text for text in near if text not in beam]
            names = _best_first([*names, *plausible(self.trust(source, unseen), Origin.RESCORED)])
        return names

    def _without_a_model(self, source: str, type_: EntityType | None) -> Iterator[Name]:
        """Each with the trust that it deserves, however little the model gives it."""
        key, short = name_key(source), bare_key(source.split())
        if source and not has_han(source):
            yield Name(source, Origin.MODEL, _UNCHANGED)
        elif type_ is EntityType.PER and (surname := self._surname(key)):
            yield Name(f"{surname} {pinyin(key[1:])}".strip(), Origin.PINYIN, _CHINESE_NAME)
        elif 0 < len(short) <= _LONGEST_ROMANISED:
            yield Name(pinyin(short), Origin.PINYIN, _ROMANISED)
        senses = self._dictionary.names.get(key) or self._dictionary.names.get(short, [])
        for place, sense in enumerate(senses, 1):
            yield Name(plain_name(sense), Origin.ATTESTED, _IN_THE_DICTIONARY / place)

    def _surname(self, key: str) -> str | None:
        """Its surname in pinyin, if it has the shape of a Chinese person's name."""
        return self._dictionary.surnames.get(key[:1]) if len(key) <= 3 else None

    def _beginnings(self, source: str) -> set[str]:
        """What the model writes when it gives up halfway: "Shanghai" for 上海大众."""
        if not has_han(source):
            words = without_generic_words(source.split())
            return {" ".join(words[:size]) for size in range(1, len(words) - 1)}
        key = name_key(source)
        starts = (
            self._dictionary.names.get(key[:size], []) for size in range(1, len(bare_key([key])))
        )
        return {plain_name(sense) for senses in starts for sense in senses}
