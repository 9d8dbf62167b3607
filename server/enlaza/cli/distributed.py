"""`enlaza annotate --ray`: the pipeline on Ray Data, and clustering once at the end."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from enlaza.cluster.batch import Batch
from enlaza.cluster.clusterer import Mode
from enlaza.cluster.items import Item
from enlaza.collections.collection import Collections, Delivery
from enlaza.collections.records import Record, record_of
from enlaza.document import Language
from enlaza.errors import DocumentError, ServerError
from enlaza.library import Enlaza
from enlaza.loading import load_pipeline
from enlaza.pipeline import Pipeline, cluster_items
from enlaza.results import linked_document
from enlaza.settings import Settings, with_absolute_paths
from enlaza.steps import finish
from enlaza_client import Document, Error, Options, Result
from enlaza_client.annotate import Storing, log_changes, with_cluster_ids
from enlaza_client.inputs import Input
from enlaza_client.values import ClusterMode

log = logging.getLogger(__name__)

Done = list[tuple[Result, list[Item]]]
"""A shard's results, each with what clustering needs of its document."""

_SHARD_CHARACTERS = 100_000
_SHARDS_AT_ONCE = 2_000


class _Shard(msgspec.Struct):
    inputs: list[tuple[Document | None, Result | None]]
    options: Options
    cluster: bool
    version: str


def on_this_node(settings: Settings) -> Settings:
    """A node that lacks the driver's cache, or its base model, uses its own."""
    if not os.access(settings.cache, os.W_OK):
        settings = replace(settings, cache=Path(os.environ.get("ENLAZA_CACHE") or Settings().cache))
    if settings.base_model and not settings.base_model.is_dir():
        settings = replace(settings, base_model=None)
    return settings


class _Linker:
    """One Ray actor."""

    def __init__(self, settings: Settings) -> None:
        self._pipeline = load_pipeline(on_this_node(settings))
        self._version = _version(self._pipeline, settings)
        self._client = Enlaza(self._pipeline, settings)

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        shard = msgspec.msgpack.decode(row["shard"], type=_Shard)
        if shard.version != self._version:
            return {"name": row["name"], "done": b""}
        inputs = [document or failure for document, failure in shard.inputs]
        done: Done = []
        for (document, _), result in zip(
            shard.inputs, self._client.link(filter(None, inputs), shard.options), strict=True
        ):
            items = []
            if shard.cluster and document and not result.error:
                items = finish(self._pipeline.items(linked_document(document.text, result)))
            done.append((msgspec.structs.replace(result, text=None), items))  # It goes to disk.
        return {"name": row["name"], "done": msgspec.msgpack.encode(done)}


def annotate_on_ray(
    address: str,
    documents: Iterable[Input],
    options: Options,
    mode: ClusterMode | None,
    storing: Storing,
    settings: Settings,
    work: Path,
) -> Iterator[Result]:
    """`mode` is None for no clustering. Each finished shard is kept in `work`, for a rerun."""
    settings = with_absolute_paths(settings)
    pipeline = load_pipeline(settings)
    delivery = None
    if storing.collection:
        collections = Collections(settings.collections, lambda: pipeline.linker.kb)
        delivery = Delivery(collections[storing.collection], *storing[1:])
    records: list[Record | DocumentError | None] = []
    work.mkdir(parents=True, exist_ok=True)
    paths: list[Path] = []

    def unfinished() -> Iterator[dict[str, Any]]:
        made_by = _version(pipeline, settings)
        for inputs in _shards(documents):
            records.extend(_record(one) if delivery and one else None for one, _ in inputs)
            shard = msgspec.msgpack.encode(_Shard(inputs, options, bool(mode), made_by))
            paths.append(work / f"{hashlib.sha256(shard).hexdigest()[:32]}.shard")
            if not paths[-1].exists():
                yield {"name": paths[-1].name, "shard": shard}

    linked = _run(address, unfinished(), settings, work)
    log.info("Linked %d shards. %d were already done.", linked, len(paths) - linked)
    for stale in {*work.glob("*.shard")} - {*paths}:
        stale.unlink()
    done = (pair for path in paths for pair in msgspec.msgpack.decode(path.read_bytes(), type=Done))
    if not mode:
        return (result for result, _ in done)
    batch = Batch(settings.limits.cluster_mentions)
    results = [
        _accepted(batch, delivery, one, *pair) for one, pair in zip(records, done, strict=True)
    ]
    steps = cluster_items(
        batch.documents, pipeline.classifier, pipeline.linker.kb, Mode(mode), delivery
    )
    found = finish(steps)
    ids = {(m.document_id, m.place): one.id for one in found.clusters for m in one.members}
    log_changes(found.id_changes, found.moves, found.replaced)
    return iter(with_cluster_ids(results, ids))


def _run(address: str, rows: Iterator[dict[str, Any]], settings: Settings, work: Path) -> int:
    try:
        import ray
    except ImportError:
        raise ServerError("--ray needs Ray; install it with `pip install 'enlaza[ray]'`") from None

    count = 0
    while wave := [*islice(rows, _SHARDS_AT_ONCE)]:
        if not ray.is_initialized():
            ray.init(address, log_to_driver=False, logging_level=logging.WARNING)
        actors = max(min(int(ray.cluster_resources().get("CPU", 1)), len(wave)), 1)
        linked = ray.data.from_items(wave, override_num_blocks=len(wave)).map(
            _Linker,
            fn_constructor_args=[settings],
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=actors, initial_size=actors),
            num_cpus=1,
            num_gpus=0.25 if settings.device == "cuda" else 0,
        )
        for row in linked.iter_rows():
            if not row["done"]:
                raise ServerError("a Ray node has another KB or other models than this machine")
            (partial := work / "partial").write_bytes(row["done"])
            partial.replace(work / row["name"])
            count += 1
    return count


def _shards(documents: Iterable[Input]) -> Iterator[list[tuple[Document | None, Result | None]]]:
    shard: list[tuple[Document | None, Result | None]] = []
    size = 0
    for one in documents:
        shard.append((one, None) if isinstance(one, Document) else (None, one))
        size += 100 + len(one.text or "")
        if size >= _SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _record(one: Document) -> Record | DocumentError:
    """It is made here, so that no shard on disk holds text. Its language comes with the result."""
    try:
        return record_of(
            one.id,
            one.text,
            None,
            date=one.date or "",
            metadata=one.metadata,
            source=one.source or "",
        )
    except DocumentError as error:
        return error


def _accepted(
    batch: Batch,
    delivery: Delivery | None,
    record: Record | DocumentError | None,
    result: Result,
    items: Sequence[Item],
) -> Result:
    """The result, or an error in its place if the batch refuses it."""
    if result.error:
        return result
    try:
        if isinstance(record, DocumentError):
            raise record
        batch.add(result.id, items)
        if delivery and record:
            lang = Language(result.lang or "")
            delivery.records[result.id] = msgspec.structs.replace(record, lang=lang)
    except DocumentError as error:
        return Result(result.id, error=Error(error.code, str(error)))
    return result


def _version(pipeline: Pipeline, settings: Settings) -> str:
    """All that decides a result."""
    return repr(
        (
            version("enlaza"),
            pipeline.kb_version,
            pipeline.models,
            settings.nominals,
            settings.translators,
        )
    )
