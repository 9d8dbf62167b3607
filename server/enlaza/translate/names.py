"""Our own translator of Spanish and Chinese names."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from enlaza.inference.cache import built_once, fingerprint
from enlaza.inference.marian import Marian, assemble
from enlaza.inference.shipped import ModelInfo
from enlaza.inference.weights import WEIGHTS
from enlaza.settings import Settings
from enlaza.text.keys import name_words

PIECES = "names.spm"

_BEAM = 4
_MAX_STEPS = 32


class _Card(msgspec.Struct):
    version: str
    shape: dict[str, Any]


def plain_name(name: str) -> str:
    """The translator reads and writes folded words, since the KB is searched by folded keys."""
    return " ".join(name_words(name))


class NameTranslator:
    def __init__(self, folder: Path, settings: Settings) -> None:
        card = msgspec.toml.decode((folder / "recipe.toml").read_bytes(), type=_Card)
        files = folder / PIECES, folder / WEIGHTS
        self.info = ModelInfo("translator", card.version, fingerprint(files, repr(card.shape)))
        assembled = built_once(
            settings.cache / f"translator-{self.info.fingerprint}",
            partial(assemble, card.shape, *files),
        )
        self._model = Marian(assembled, settings.workers, settings.threads)

    def translate(self, names: Sequence[str]) -> list[dict[str, float]]:
        """For each name, its likeliest English forms with their probabilities."""
        return self._model.translate([plain_name(name) for name in names], _BEAM, _MAX_STEPS)
