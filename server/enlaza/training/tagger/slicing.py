"""Cutting a narrow tagger out of a wide one, so that it tags well before any training.

The narrow one's states are the wide one's along their principal directions (as in SliceGPT,
Ashkboos et al. 2024). Each of its matrices is fitted in turn by least squares, from its own inputs.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from enlaza.inference.encoder import HEAD_WIDTH
from enlaza.training.tagger.network import Batch, Layer, Network

_RIDGE = 1e-4


@torch.no_grad()
def slice_into(student: Network, teacher: Network, batches: Sequence[Batch]) -> Tensor:
    """Set the student's weights, and return the map from the teacher's states to its own."""
    real = torch.cat([batch.real for batch in batches])
    by_layer = [torch.cat(one) for one in zip(*map(teacher.states, batches), strict=True)]
    basis = _basis(torch.cat([wide[real] for wide in by_layer]), student.positions.embedding_dim)

    def by_batch(run: Callable[[Tensor, Batch], Tensor], states: Tensor) -> Tensor:
        parts = torch.split(states, [len(batch.pieces) for batch in batches])
        return torch.cat([run(part, batch) for part, batch in zip(parts, batches, strict=True)])

    def fit(linear: nn.Linear, inputs: Tensor, targets: Tensor) -> None:
        _set(linear, _least_squares(inputs[real], targets[real]))

    def fit_sum(
        linear: nn.Linear, norm: nn.LayerNorm, skip: Tensor, inputs: Tensor, wide: Tensor
    ) -> Tensor:
        _fit_residual(linear, norm, skip[real], inputs[real], wide[real] @ basis)
        output: Tensor = norm(skip + linear(inputs))
        return output

    _fit_embeddings(student, teacher, basis)
    narrow = torch.cat([next(student.states(batch)) for batch in batches])
    _fit_scale(student.norm, narrow[real], by_layer[0][real] @ basis)
    narrow = torch.cat([next(student.states(batch)) for batch in batches])
    for ours, theirs, wide, output in zip(
        student.layers, teacher.layers, by_layer, by_layer[1:], strict=False
    ):
        assert isinstance(ours, Layer) and isinstance(theirs, Layer)
        read = by_batch(theirs.attended, wide)
        heads = _strongest(read[real], theirs.mixing, HEAD_WIDTH, ours.mixing.in_features)
        targets = theirs.queries_keys_values(wide).view(len(wide), 3, -1)[..., heads].flatten(1)
        fit(ours.queries_keys_values, narrow, targets)
        wide = theirs.attention_norm(wide + theirs.mixing(read))
        narrow = fit_sum(
            ours.mixing, ours.attention_norm, narrow, by_batch(ours.attended, narrow), wide
        )
        neurons = _strongest(theirs.activations(wide[real]), theirs.down, 1, ours.down.in_features)
        fit(ours.up, narrow, theirs.up(wide)[:, neurons])
        narrow = fit_sum(ours.down, ours.norm, narrow, ours.activations(narrow), output)
    fit(student.head, narrow, teacher.head(by_layer[-1]))
    return basis


def _basis(states: Tensor, width: int) -> Tensor:
    """The principal directions, rotated at random so that layer norm sees even coordinates."""
    principal = torch.linalg.eigh(states.T @ states).eigenvectors[:, -width:]
    basis: Tensor = principal @ torch.linalg.qr(torch.randn(width, width)).Q
    return basis / (states @ basis).std()


def _strongest(inputs: Tensor, linear: nn.Linear, group: int, count: int) -> Tensor:
    """The `count` inputs, in whole groups, that add the most variance to a matrix's output."""
    added = (inputs.var(dim=0) * linear.weight.square().sum(dim=0)).view(-1, group).sum(dim=1)
    groups = added.topk(count // group).indices.sort().values
    return (groups[:, None] * group + torch.arange(group)).flatten()


def _fit_embeddings(student: Network, teacher: Network, basis: Tensor) -> None:
    assert isinstance(student.projection, nn.Linear)
    scaled = teacher.norm.weight[:, None] * basis
    centred = scaled - scaled.mean(dim=0)
    # Layer norm divides by each piece's own spread, for which a typical one stands in.
    some = teacher.table[:: max(len(teacher.table) // 1000, 1)]
    spread = (some + teacher.positions.weight[9]).std()
    _set(student.projection, torch.cat([centred, spread * (teacher.norm.bias @ basis)[None]]))
    student.positions.weight.copy_(teacher.positions.weight @ centred)


def _fit_residual(
    linear: nn.Linear, norm: nn.LayerNorm, skip: Tensor, inputs: Tensor, targets: Tensor
) -> None:
    """Make `norm(skip + linear(inputs))` near the targets."""
    both = torch.cat([targets, skip], dim=1)
    solution = _least_squares(inputs, both)
    target_left, skip_left = (both - inputs @ solution[:-1] - solution[-1]).chunk(2, dim=1)
    skip_share = (target_left * skip_left).sum() / skip_left.square().sum()
    for_targets, for_skip = solution.chunk(2, dim=1)
    _set(linear, for_targets / skip_share - for_skip)
    _fit_scale(norm, norm(skip + linear(inputs)), targets)


def _fit_scale(norm: nn.LayerNorm, normed: Tensor, targets: Tensor) -> None:
    centred = normed - normed.mean(dim=0)
    norm.weight.copy_((centred * targets).sum(dim=0) / centred.square().sum(dim=0))
    norm.bias.copy_((targets - norm.weight * normed).mean(dim=0))


def _least_squares(inputs: Tensor, targets: Tensor) -> Tensor:
    """Weights, with the bias as their last row."""
    inputs = functional.pad(inputs, (0, 1), value=1)
    gram = (inputs.T @ inputs).double()
    gram += _RIDGE * gram.diag().mean() * torch.eye(len(gram))
    solution: Tensor = torch.linalg.solve(gram, (inputs.T @ targets).double()).float()
    return solution


def _set(linear: nn.Linear, solution: Tensor) -> None:
    linear.weight.copy_(solution[:-1].T)
    linear.bias.copy_(solution[-1])
