"""Gold documents as the pipeline links them, cached so that a refit does not pay for that again."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

import enlaza
from enlaza.document import Document, Kind, Span
from enlaza.inference.cache import built_once, fingerprint
from enlaza.pipeline import LinkOptions, Pipeline
from enlaza.progress import track
from enlaza.steps import finish
from enlaza.training.gold import as_document
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import Labelled

_STAGES = "coreference kb languages link names recognize text translate".split()


class Linked(NamedTuple):
    document: Document
    entities: list[str | None]
    """Which entity each mention is, if that is known."""


def in_turns(files: Sequence[Path]) -> list[Labelled]:
    """Of files that translate each other, document n from file n mod their number."""
    versions = zip(*map(read_labelled, files), strict=True)
    return [own[number % len(files)] for number, own in enumerate(versions)]


def linked_documents(files: Sequence[Path], pipeline: Pipeline, cache: Path) -> list[Linked]:
    """The documents of one file, or of several `in_turns`."""

    def link(out: Path) -> None:
        golds = track(in_turns(files), f"Linking {files[0].name}", "documents")
        (out / "linked").write_bytes(msgspec.msgpack.encode([_linked(g, pipeline) for g in golds]))

    root = Path(enlaza.__file__).parent
    code = [Path(__file__), root / "pipeline.py", root / "document.py"]
    code += sorted(path for stage in _STAGES for path in (root / stage).rglob("*.py"))
    models = (model.fingerprint for model in pipeline.models if model.name != "clusterer")
    version = fingerprint([*files, *code], pipeline.kb_version, *models)
    folder = built_once(cache / f"linked-{version}", link)
    return msgspec.msgpack.decode((folder / "linked").read_bytes(), type=list[Linked])


def _linked(gold: Labelled, pipeline: Pipeline) -> Linked:
    names = [m for m in gold.mentions if m.kind == Kind.NAM and m.is_required]
    options = LinkOptions([Span(*m.span) for m in names])
    entities = [None if label.kb_id == "NIL" else label.kb_id for label in names]
    return Linked(finish(pipeline.link(as_document(gold), options)), entities)
