"""Batches that documents share, since a model's small products are its slow ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from threading import Lock
from typing import Generic, TypeVar

from enlaza.steps import AFTER_THE_OTHERS, Steps

K = TypeVar("K")
V = TypeVar("V")

_MOST_INPUTS = 64
"""Other documents' inputs are taken along up to this many, so that a step stays short."""


@dataclass(eq=False)
class _Order(Generic[K, V]):
    inputs: Sequence[K]
    outputs: list[V] | None = None


class SharedBatches(Generic[K, V]):
    """Each caller leaves its inputs and pauses. The first to go on runs those that are waiting.

    An input's result must not depend on what else is in its batch.
    """

    def __init__(self, compute: Callable[[Sequence[K]], Sequence[V]]) -> None:
        self._compute = compute
        self._waiting: dict[_Order[K, V], None] = {}
        self._lock = Lock()

    def __call__(self, inputs: Sequence[K]) -> Steps[list[V]]:
        if not inputs:
            return []
        order = _Order[K, V](inputs)
        self._waiting[order] = None
        try:
            yield AFTER_THE_OTHERS
            with self._lock:
                return self._run(order) if order.outputs is None else order.outputs
        finally:
            self._waiting.pop(order, None)

    def _run(self, first: _Order[K, V]) -> list[V]:
        others, inputs = [], [*first.inputs]
        for order in self._waiting.copy():
            is_open = order is not first and order.outputs is None
            if is_open and len(inputs) + len(order.inputs) <= _MOST_INPUTS:
                others.append(order)
                inputs += order.inputs
        try:
            outputs = iter(self._compute(inputs))
        except Exception:
            if not others:
                raise
            return [*self._compute(first.inputs)]  # The cause may be another's input.
        own = [*islice(outputs, len(first.inputs))]
        for order in others:
            order.outputs = [*islice(outputs, len(order.inputs))]
        return own
