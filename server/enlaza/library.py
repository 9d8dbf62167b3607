"""Enlaza in the caller's own process, with worker processes for large inputs."""

from collections.abc import Callable
from dataclasses import replace
from typing import Self

from enlaza.loading import LivePipeline
from enlaza.pipeline import Pipeline
from enlaza.service.rpc.local import ClosedStub, LocalStub
from enlaza.settings import Settings, with_absolute_paths
from enlaza_client.client import StubClient


class Enlaza(StubClient):
    """The methods and results of `enlaza_client.Client`, with no server.

    Where a server would fail a whole call, this raises an `enlaza.errors.EnlazaError`.
    """

    def __init__(
        self,
        pipeline: Pipeline | LivePipeline,
        settings: Settings,
        is_input_ready: Callable[[], bool] = lambda: True,
    ) -> None:
        """A plain `Pipeline` runs in this process alone, since a worker could not load it."""
        if isinstance(pipeline, LivePipeline):
            super().__init__(LocalStub(pipeline, settings, is_input_ready))
        else:
            alone = replace(settings, workers=1)
            super().__init__(LocalStub(lambda: pipeline, alone, is_input_ready))

    @classmethod
    def load(cls, settings: Settings, is_input_ready: Callable[[], bool] = lambda: True) -> Self:
        """`is_input_ready` says whether the next document can be read without waiting."""
        settings = with_absolute_paths(settings)  # Workers may start in another directory.
        return cls(LivePipeline(settings), settings, is_input_ready)

    def close(self) -> None:
        """End the workers, and free the models and the KB."""
        stub, self._stub = self._stub, ClosedStub()
        if isinstance(stub, LocalStub):
            stub.close()
