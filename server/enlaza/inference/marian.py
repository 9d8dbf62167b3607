"""Marian translation models: building ours, converting anyone's, and running one in int8."""

import json
import logging
import math
import os
import shutil
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sentencepiece import SentencePieceProcessor

from enlaza.errors import ModelError
from enlaza.inference.batches import unpadded
from enlaza.inference.cache import built_once, fingerprint
from enlaza.inference.int8 import convert_to_int8, runtime_options, silence_transformers
from enlaza.inference.weights import load_weights
from enlaza.settings import Settings

if TYPE_CHECKING:
    from transformers import MarianMTModel

log = logging.getLogger(__name__)

_SOURCE, _TARGET = "source.spm", "target.spm"


def new_marian(shape: Mapping[str, Any], pieces: int) -> "MarianMTModel":
    """An untrained model for a sentencepiece vocabulary whose first piece is </s>."""
    from transformers import MarianConfig, MarianMTModel

    # As in OPUS-MT, <pad> comes last and also starts the decoder.
    special = {"pad_token_id": pieces, "decoder_start_token_id": pieces}
    settings = {**shape, **special, "vocab_size": pieces + 1, "attn_implementation": "eager"}
    return MarianMTModel(MarianConfig(**settings))


def set_weights(model: "MarianMTModel", weights: Path) -> None:
    import torch

    tensors = {name: torch.from_numpy(value) for name, value in load_weights(weights).items()}
    model.final_logits_bias[0] = tensors.pop("output_bias")
    for name, tensor in tensors.items():
        model.get_parameter(name).data.copy_(tensor)


def as_transformers(
    shape: Mapping[str, Any], pieces_file: Path, weights: Path, scratch: Path
) -> tuple[Any, Any]:
    """Our trained model, and its tokenizer."""
    from transformers import MarianTokenizer

    silence_transformers()
    pieces = SentencePieceProcessor(model_file=str(pieces_file))
    model = new_marian(shape, len(pieces))
    set_weights(model, weights)
    vocabulary = [*pieces.id_to_piece(list(range(len(pieces)))), "<pad>"]
    (scratch / "vocab.json").write_text(json.dumps({p: at for at, p in enumerate(vocabulary)}))
    return model, MarianTokenizer(str(pieces_file), str(pieces_file), str(scratch / "vocab.json"))


def assemble(shape: Mapping[str, Any], pieces_file: Path, weights: Path, out: Path) -> None:
    log.info("Converting the name translator to int8. This happens once.")
    with warnings.catch_warnings(action="ignore"):  # It recommends a package that we do not use.
        _write(*as_transformers(shape, pieces_file, weights, out), out)


def converted(name: str, cache: Path) -> tuple[Path, str]:
    """The int8 copy of the model in this folder or with this hub id, and what to call it."""

    def convert(out: Path) -> None:
        log.info("Converting %s to int8. This happens once.", name)
        from transformers import AutoConfig, MarianMTModel, MarianTokenizer

        silence_transformers()
        # Given only .bin weights, transformers would have the hub convert them, and fetch both.
        os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
        try:
            if (kind := AutoConfig.from_pretrained(name).model_type) != "marian":
                raise ValueError(f"it is a {kind} model")
            with warnings.catch_warnings(action="ignore"):
                tokenizer = MarianTokenizer.from_pretrained(name)
                _write(MarianMTModel.from_pretrained(name), tokenizer, out)
        except Exception as error:  # The hub client raises OS, HTTP and its own errors alike.
            cause = str(error).partition("\n")[0]
            raise ModelError(
                f"cannot load the translator {name!r} ({cause}); give names, opus-mt, apertium, "
                "or a Marian model's hub id or folder"
            ) from error

    folder = Path(name)
    files = sorted(filter(Path.is_file, folder.iterdir())) if folder.is_dir() else []
    version = fingerprint(files) if files else fingerprint([], name)
    return built_once(cache / f"marian-{version}", convert), folder.name if files else name


def _write(model: Any, tokenizer: Any, out: Path) -> None:
    convert_to_int8(model, tokenizer, out / "model")
    for pieces, name in zip(tokenizer.spm_files, (_SOURCE, _TARGET), strict=True):
        shutil.copyfile(pieces, out / name)


class Marian:
    def __init__(self, folder: Path, settings: Settings) -> None:
        import ctranslate2

        self._source = SentencePieceProcessor(model_file=str(folder / _SOURCE))
        self._target = SentencePieceProcessor(model_file=str(folder / _TARGET))
        self._model = ctranslate2.Translator(str(folder / "model"), **runtime_options(settings))

    def translate(self, texts: Sequence[str], beam: int, max_steps: int) -> list[dict[str, float]]:
        """Each text's hypotheses that ended within `max_steps`, with their probabilities.

        The likeliest comes first.
        """

        def run(batch: list[list[str]]) -> Iterable[dict[str, float]]:
            steps = min(max_steps, 8 + 4 * len(batch[0]))
            results = self._model.translate_batch(
                batch,
                beam_size=beam,
                num_hypotheses=beam,
                max_decoding_length=steps,
                length_penalty=0,
                disable_unk=True,
                return_scores=True,
            )
            for result in results:
                found: dict[str, float] = {}
                for pieces, score in zip(result.hypotheses, result.scores, strict=True):
                    if len(pieces) < steps:
                        text = "".join(pieces).replace("▁", " ").strip()
                        found.setdefault(text, math.exp(score))
                yield found

        return unpadded(run, [self._pieces(text, max_steps) for text in texts])

    def probabilities(self, text: str, translations: Sequence[str], max_steps: int) -> list[float]:
        if not translations:
            return []
        targets = [self._target.encode(one, out_type=str)[:max_steps] for one in translations]
        results = self._model.score_batch([self._pieces(text, max_steps)] * len(targets), targets)
        return [math.exp(sum(result.log_probs)) for result in results]

    def _pieces(self, text: str, limit: int) -> list[str]:
        return [*self._source.encode(text, out_type=str)[:limit], "</s>"]
