"""The tagger's encoder: assembling it over the base model's embeddings, and running it."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from enlaza.inference.hub import BaseModel, fetch
from enlaza.inference.int8 import hidden_states, runtime_options
from enlaza.inference.weights import Tensors, load_weights
from enlaza.settings import Settings
from enlaza.steps import chunks

log = logging.getLogger(__name__)

Matrix = NDArray[np.float32]

EMBEDDINGS = "embeddings.word_embeddings.weight"
HEAD_WIDTH = 64
"""Of an attention head."""
EPSILON = 1e-12
"""Of layer norm."""
_BATCH_PIECES = 320  # Larger batches outgrow the processor's cache, and are slower.
# Padding changes a result's last digits. So a sequence is padded by its own length alone, and its
# result does not depend on what else is in the batch.
_PADDING_STEP = 16


def base_weight(base: Path, name: str) -> Matrix:
    with safe_open(base / "model.safetensors", "np") as file:
        weight: Matrix = file.get_tensor(f"distilbert.{name}")
    return weight


def assemble(base: BaseModel, base_folder: Path | None, weights: Path, out: Path) -> None:
    """Project the base's embeddings to our width, and write them with our layers in int8."""
    log.info("Assembling the tagger from %s. This happens once.", base.name)
    folder, ours = fetch(base, base_folder), load_weights(weights)
    table = base_weight(folder, EMBEDDINGS) @ ours["projection.weight"].T
    model = _specified(table, ours, base.layers)
    model.validate()
    model.optimize("int8")
    (out / "encoder").mkdir()
    model.save(str(out / "encoder"))
    shutil.copyfile(folder / "tokenizer.json", out / "tokenizer.json")
    save_file({part: ours[f"head.{part}"] for part in ("weight", "bias")}, out / "head.safetensors")


def _specified(table: Matrix, ours: Tensors, layers: int) -> Any:
    """The model as CTranslate2 describes one."""
    from ctranslate2 import specs

    def set_linear(spec: Any, name: str) -> None:
        spec.weight, spec.bias = ours[f"{name}.weight"], ours[f"{name}.bias"]

    def set_norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = ours[f"{name}.weight"], ours[f"{name}.bias"]

    encoder = specs.TransformerEncoderSpec(
        layers,
        table.shape[1] // HEAD_WIDTH,
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = table
    encoder.position_encodings.encodings = ours["positions.weight"] + ours["projection.bias"]
    set_norm(encoder.layernorm_embedding, "norm")
    for at, layer in enumerate(encoder.layer):
        set_linear(layer.self_attention.linear[0], f"layers.{at}.queries_keys_values")
        set_linear(layer.self_attention.linear[1], f"layers.{at}.mixing")
        set_norm(layer.self_attention.layer_norm, f"layers.{at}.attention_norm")
        set_linear(layer.ffn.linear_0, f"layers.{at}.up")
        set_linear(layer.ffn.linear_1, f"layers.{at}.down")
        set_norm(layer.ffn.layer_norm, f"layers.{at}.norm")
    model = specs.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = EPSILON
    model.register_vocabulary([str(piece) for piece in range(len(table))])  # It is sent ids.
    return model


class Encoder:
    def __init__(self, folder: Path, settings: Settings) -> None:
        import ctranslate2

        self._encoder = ctranslate2.Encoder(str(folder / "encoder"), **runtime_options(settings))
        self._device = getattr(ctranslate2.Device, settings.device)
        head = load_file(folder / "head.safetensors")
        self._weight, self._bias = head["weight"], head["bias"]

    def states(self, sequences: Sequence[list[int]]) -> list[Matrix]:
        """For each sequence of piece ids, the last layer's state at each piece."""
        by_length: defaultdict[int, list[int]] = defaultdict(list)
        for index, sequence in enumerate(sequences):
            by_length[len(sequence) + -len(sequence) % _PADDING_STEP].append(index)
        states: dict[int, Matrix] = {}
        for length, indices in by_length.items():
            for batch in chunks(indices, max(_BATCH_PIECES // length, 1)):
                padded = self._run([sequences[index] for index in batch], length)
                states.update(zip(batch, padded, strict=True))
        return [states[index][: len(sequence)] for index, sequence in enumerate(sequences)]

    def _run(self, sequences: Sequence[list[int]], length: int) -> Matrix:
        from ctranslate2 import StorageView

        ids = np.array([one + [0] * (length - len(one)) for one in sequences], dtype=np.int32)
        lengths = np.array([len(one) for one in sequences], dtype=np.int32)
        views = [StorageView.from_array(one).to_device(self._device) for one in (ids, lengths)]
        return hidden_states(self._encoder.forward_batch(*views))

    def scores(self, states: Matrix, outputs: slice) -> Matrix:
        """Some of the head's outputs, for each row."""
        # Row by row, BLAS stays on this thread, and a row's result does not depend on the others.
        scores: Matrix = (self._weight[outputs] @ states[..., None])[..., 0] + self._bias[outputs]
        return scores
