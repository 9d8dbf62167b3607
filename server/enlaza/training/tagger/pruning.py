"""Choosing the feed-forward neurons that the tagger can best do without."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray


def most_useful_neurons(
    encoder: Any, losses: Iterable[torch.Tensor], width: int
) -> NDArray[np.float32]:
    """A mask of each layer's `width` neurons whose loss would, to first order, cost the most."""
    outputs = [layer.ffn.lin2.weight for layer in encoder.transformer.layer]
    importance = torch.zeros(len(outputs), outputs[0].shape[1])
    for loss in losses:
        for layer, gradient in enumerate(torch.autograd.grad(loss, outputs)):
            importance[layer] += (outputs[layer].detach() * gradient).sum(dim=0).abs()
    kept = torch.zeros_like(importance).scatter(1, importance.topk(width).indices, 1)
    return kept.numpy().ravel()
