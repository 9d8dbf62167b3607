"""Enlaza in the caller's own process."""

from dataclasses import replace
from typing import Self

from enlaza.loading import load_pipeline
from enlaza.pipeline import Pipeline
from enlaza.service.rpc.local import ClosedStub, LocalStub
from enlaza.settings import Settings
from enlaza_client.client import StubClient


class Enlaza(StubClient):
    """The methods and results of `enlaza_client.Client`, with no server.

    Where a server would fail a whole call, this raises an `enlaza.errors.EnlazaError`.
    """

    def __init__(self, pipeline: Pipeline, settings: Settings) -> None:
        super().__init__(LocalStub(pipeline, settings))

    @classmethod
    def load(cls, settings: Settings) -> Self:
        # One document runs at a time, so its matrix products get all the cores.
        return cls(load_pipeline(replace(settings, threads=settings.workers)), settings)

    def close(self) -> None:
        """Free the models and the KB."""
        self._stub = ClosedStub()
