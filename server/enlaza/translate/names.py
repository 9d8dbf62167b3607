"""Our own translator of Spanish and Chinese names."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from enlaza.document import EntityType
from enlaza.inference.cache import built_once, fingerprint
from enlaza.inference.marian import Marian, assemble
from enlaza.inference.memo import Memo
from enlaza.inference.shared import SharedBatches
from enlaza.inference.shipped import ModelInfo, shipped
from enlaza.inference.weights import WEIGHTS
from enlaza.languages import RULES
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin, Query
from enlaza.names.script import has_han
from enlaza.settings import Settings
from enlaza.steps import Steps
from enlaza.translate.attempt import Attempt
from enlaza.translate.lexicon import Lexicon
from enlaza.translate.plain import plain_name
from enlaza.translate.translator import English

PIECES = "names.spm"

_HAN_BEAM, _ALPHABET_BEAM = 5, 3  # A transliteration leaves more in doubt.
_MAX_STEPS = 32
_REMEMBERED = 20_000


class _Card(msgspec.Struct):
    version: str
    shape: dict[str, Any]


class NameTranslator:
    names_a_step = 48

    def __init__(self, folder: Path, settings: Settings) -> None:
        card = msgspec.toml.decode((folder / "recipe.toml").read_bytes(), type=_Card)
        files, tables = (folder / PIECES, folder / WEIGHTS), shipped("translator")
        model_version = fingerprint(files, repr(card.shape))
        version = fingerprint(sorted(tables.glob("*.tsv")), model_version)
        self.info = ModelInfo("translator", card.version, version)
        assembled = built_once(
            settings.cache / f"translator-{model_version}", partial(assemble, card.shape, *files)
        )
        self._model = model = Marian(assembled, settings)
        self._lexicon = Lexicon(tables, settings.cache)
        self._beam = SharedBatches(Memo(self._decoded, _REMEMBERED))
        self._scores: Memo[tuple[str, tuple[str, ...]], list[float]] = Memo(
            lambda asked: [model.probabilities(*one, _MAX_STEPS) for one in asked], _REMEMBERED
        )

    def translate(
        self, queries: Sequence[Query], text: str, profiles: Profiles
    ) -> Steps[list[English]]:
        """A name in Latin script in Chinese text is its own translation."""
        glosses = [
            [Name(n.text, Origin.ATTESTED) for n in query.best_names() if not has_han(n.text)]
            if RULES[query.lang].latin_is_english
            else []
            for query in queries
        ]
        asked = [
            ("" if own and not has_han(query.names[0].text) else query.names[0].text, query.type)
            for query, own in zip(queries, glosses, strict=True)
        ]
        pairs = zip(glosses, (yield from self.hypotheses(asked, profiles)), strict=True)
        return [English((*own, *found)) for own, found in pairs]

    def hypotheses(
        self, names: Sequence[tuple[str, EntityType | None]], profiles: Profiles | None = None
    ) -> Steps[list[tuple[Name, ...]]]:
        """Each name's English forms, the best first. With a KB, also its names that are near.

        The model is the largest cost, so it reads only what cheaper steps have left in doubt.
        """
        attempts = [Attempt(plain_name(n), type_, self._lexicon, profiles) for n, type_ in names]
        unknown = [part for attempt in attempts for part in attempt.unknown_parts()]
        beams = dict(zip(unknown, (yield from self._beam(unknown)), strict=True))
        for attempt in attempts:
            attempt.compose(beams)
        doubtful = [attempt.source for attempt in attempts if attempt.needs_the_model]
        whole = iter((yield from self._beam(doubtful)))
        for attempt in attempts:
            if attempt.needs_the_model:
                attempt.add_beam(next(whole))
            else:
                attempt.add_transcriptions()
        return [attempt.best_first() for attempt in attempts]

    def trust(self, source: str, names: Sequence[str]) -> dict[str, float]:
        """The probability that the model gives to each of these plain translations."""
        return dict(zip(names, self._scores([(source, tuple(names))])[0], strict=True))

    def _decoded(self, sources: Sequence[str]) -> list[dict[str, float]]:
        found: dict[str, dict[str, float]] = {}
        for is_han, beam in ((True, _HAN_BEAM), (False, _ALPHABET_BEAM)):
            alike = [source for source in sources if has_han(source) == is_han]
            found |= zip(alike, self._model.translate(alike, beam, _MAX_STEPS), strict=True)
        return [found[source] for source in sources]
