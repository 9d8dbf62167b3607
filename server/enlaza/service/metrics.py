"""What the server tells Prometheus. No label holds anything that a client sent."""

from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.calls = Counter("enlaza_calls", "Ended calls.", ["rpc", "status"], registry=registry)
        self.open_calls = Gauge("enlaza_open_calls", "Calls under way.", registry=registry)
        self.documents = Counter(
            "enlaza_documents", "Answered documents.", ["rpc", "outcome"], registry=registry
        )
        self.document_seconds = Histogram(
            "enlaza_document_seconds",
            "From reading a document to its answer.",
            ["rpc"],
            buckets=_SECONDS,
            registry=registry,
        )
        self.backlog = Gauge(
            "enlaza_backlog_bytes",
            "Requests that the workers have yet to answer.",
            registry=registry,
        )
        self.workers = Gauge("enlaza_workers", "Workers that are ready.", registry=registry)
        self.worker_restarts = Counter(
            "enlaza_worker_restarts", "Workers that died or hung.", registry=registry
        )
        self._stages = Counter(
            "enlaza_stage_seconds", "The workers' time in each stage.", ["stage"], registry=registry
        )

    def count_stages(self, seconds: Mapping[str, float]) -> None:
        for stage, spent in seconds.items():
            self._stages.labels(stage).inc(spent)
