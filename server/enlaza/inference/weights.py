"""The file format of shipped weights: rounded to a grid, row by row, then compressed."""

import lzma
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

Tensors = Mapping[str, NDArray[np.float32]]

WEIGHTS = "weights.safetensors.xz"
_STEP = ":step"


def save_weights(path: Path, tensors: Tensors, step: float) -> None:
    """Round matrices to multiples of `step` standard deviations: 4 - log2(4 * step) bits each."""
    packed: dict[str, NDArray[np.generic]] = {}
    for name, tensor in tensors.items():
        if tensor.ndim < 2:
            packed[name] = tensor
            continue
        widest = np.abs(tensor).max(axis=-1, keepdims=True) / 127
        steps = np.maximum(step * tensor.std(axis=-1, keepdims=True), widest + 1e-12)
        packed[name] = np.rint(tensor / steps).astype(np.int8)
        packed[name + _STEP] = steps
    # Rounding noise has no repeats to find, so the fastest search compresses it as well as any.
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 6, "lc": 0, "pb": 0, "dict_size": 4096}]
    path.write_bytes(lzma.compress(save(packed), filters=filters))


def load_weights(path: Path) -> dict[str, NDArray[np.float32]]:
    packed = load(lzma.decompress(path.read_bytes()))
    return {
        name: (tensor * packed.get(name + _STEP, 1)).astype(np.float32)
        for name, tensor in packed.items()
        if not name.endswith(_STEP)
    }
