"""Dropping feed-forward neurons from a DistilBERT encoder, which is where most of its time goes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

KEPT_NEURONS = "kept_neurons"
"""Its name among the weights: a flat mask over every layer's neurons."""


def narrow(encoder: Any, kept: NDArray[np.float32]) -> None:
    layers = encoder.transformer.layer
    for layer, mask in zip(layers, kept.reshape(len(layers), -1), strict=True):
        neurons = np.flatnonzero(mask).tolist()
        up, down = layer.ffn.lin1, layer.ffn.lin2
        up.weight.data, up.bias.data = up.weight.data[neurons], up.bias.data[neurons]
        down.weight.data = down.weight.data[:, neurons].contiguous()
        up.out_features = down.in_features = encoder.config.hidden_dim = len(neurons)
