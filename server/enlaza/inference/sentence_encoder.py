"""A multilingual encoder that turns a short text into one vector."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from enlaza.inference.batches import unpadded
from enlaza.inference.cache import built_once, fingerprint
from enlaza.inference.hub import BaseModel, fetch
from enlaza.inference.int8 import (
    convert_encoder,
    hidden_states,
    runtime_options,
    silence_transformers,
)
from enlaza.inference.memo import Memo
from enlaza.settings import Settings

log = logging.getLogger(__name__)

WIDTH = 384
_BASE = BaseModel(
    name="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    layers=12,
    sha256={
        "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
)
_MAX_PIECES = 48
_REMEMBERED = 30_000


class SentenceEncoder:
    def __init__(self, settings: Settings) -> None:
        import ctranslate2

        name = f"sentence-encoder-{fingerprint([], repr(_BASE))}"
        folder = built_once(settings.cache / name, _assemble)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_PIECES)
        self._model = ctranslate2.Encoder(str(folder / "encoder"), **runtime_options(settings))
        self._remembered = Memo(self._encode, _REMEMBERED)
        self._nothing = np.zeros(WIDTH, np.float32)

    def encode(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        """Vectors of unit length, and zeros for an empty text."""
        vectors = iter(self._remembered([text for text in texts if text]))
        return [next(vectors) if text else self._nothing for text in texts]

    def _encode(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        return unpadded(self._pooled, [self._tokenizer.encode(text).ids for text in texts])

    def _pooled(self, batch: list[list[int]]) -> list[NDArray[np.float32]]:
        means = hidden_states(self._model.forward_batch(batch)).mean(axis=1)
        return [mean / np.linalg.norm(mean) for mean in means]


def _assemble(out: Path) -> None:
    log.info("Converting %s to int8. This happens once.", _BASE.name)
    folder = fetch(_BASE)

    from transformers import AutoModel

    silence_transformers()
    convert_encoder(AutoModel.from_pretrained(folder), folder / "tokenizer.json", out)
