"""Marian translation models: building ours, and running one in int8."""

import json
import logging
import math
import shutil
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sentencepiece import SentencePieceProcessor

from enlaza.inference.int8 import convert_to_int8, silence_transformers
from enlaza.inference.weights import load_weights

if TYPE_CHECKING:
    from transformers import MarianMTModel

log = logging.getLogger(__name__)

_PIECES = "pieces.spm"


def new_marian(shape: Mapping[str, Any], pieces: int) -> "MarianMTModel":
    """An untrained model for a sentencepiece vocabulary whose first piece is </s>."""
    from transformers import MarianConfig, MarianMTModel

    # As in OPUS-MT, <pad> comes last and also starts the decoder.
    special = {"pad_token_id": pieces, "decoder_start_token_id": pieces}
    settings = {**shape, **special, "vocab_size": pieces + 1, "attn_implementation": "eager"}
    return MarianMTModel(MarianConfig(**settings))


def assemble(shape: Mapping[str, Any], pieces_file: Path, weights: Path, out: Path) -> None:
    """Write our trained model to `out` in int8."""
    log.info("Converting the name translator to int8. This happens once.")

    import torch
    from transformers import MarianTokenizer

    silence_transformers()
    pieces = SentencePieceProcessor(model_file=str(pieces_file))
    model = new_marian(shape, len(pieces))
    tensors = {name: torch.from_numpy(value) for name, value in load_weights(weights).items()}
    model.final_logits_bias[0] = tensors.pop("output_bias")
    for name, tensor in tensors.items():
        model.get_parameter(name).data.copy_(tensor)

    vocabulary = [*pieces.id_to_piece(list(range(len(pieces)))), "<pad>"]
    (out / "vocab.json").write_text(json.dumps({p: index for index, p in enumerate(vocabulary)}))
    with warnings.catch_warnings(action="ignore"):  # It recommends a package that we do not use.
        tokenizer = MarianTokenizer(str(pieces_file), str(pieces_file), str(out / "vocab.json"))
        convert_to_int8(model, tokenizer, out / "model")
    shutil.copyfile(pieces_file, out / _PIECES)


class Marian:
    def __init__(self, folder: Path, workers: int, threads: int) -> None:
        import ctranslate2

        self._pieces = SentencePieceProcessor(model_file=str(folder / _PIECES))
        self._model = ctranslate2.Translator(
            str(folder / "model"), compute_type="int8", inter_threads=workers, intra_threads=threads
        )

    def translate(self, texts: Sequence[str], beam: int, max_steps: int) -> list[dict[str, float]]:
        """For each text, the hypotheses that ended within `max_steps`, with their probabilities."""
        results = self._model.translate_batch(
            [[*self._pieces.encode(text, out_type=str), "</s>"] for text in texts],
            beam_size=beam,
            num_hypotheses=beam,
            max_input_length=max_steps,
            max_decoding_length=max_steps,
            length_penalty=0,
            disable_unk=True,
            return_scores=True,
        )
        return [
            {
                # Worst first, so that of two spellings of one text the likelier is kept.
                self._pieces.decode(pieces): math.exp(score)
                for pieces, score in zip(result.hypotheses[::-1], result.scores[::-1], strict=True)
                if len(pieces) < max_steps
            }
            for result in results
        ]
