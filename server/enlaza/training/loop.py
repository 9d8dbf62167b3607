"""The optimisation loop that every neural model shares, with checkpoints."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch

Batch = TypeVar("Batch")

log = logging.getLogger(__name__)

_WARM_UP = 0.05
_CHECKPOINT_SECONDS = 180


def fit(
    model: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], torch.Tensor],
    checkpoint: Path,
    most_steps: int | None = None,
) -> None:
    """Take one step a batch, on a linear schedule. A second run goes on from the checkpoint."""
    done = 0
    peaks = [group["lr"] for group in optimizer.param_groups]
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["step"]
    model.train()
    losses, saved_at = [], time.monotonic()
    last = min(most_steps or len(batches), len(batches))
    for step in range(done + 1, last + 1):
        progress = step / (len(batches) + 1)
        for group, peak in zip(optimizer.param_groups, peaks, strict=True):
            group["lr"] = peak * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        loss = loss_of(batches[step - 1])
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step == last or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            log.info("step %d of %d, loss %.4f", step, last, sum(losses) / len(losses))
            _save(checkpoint, model, optimizer, step)
            losses, saved_at = [], time.monotonic()
    model.eval()


def _save(path: Path, model: torch.nn.Module, optimizer: torch.optim.Optimizer, step: int) -> None:
    trained = {name: value for name, value in model.named_parameters() if value.requires_grad}
    partial = path.with_suffix(".partial")
    torch.save({"model": trained, "optimizer": optimizer.state_dict(), "step": step}, partial)
    partial.replace(path)
