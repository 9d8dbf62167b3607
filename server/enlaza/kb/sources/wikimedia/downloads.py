"""Finding and downloading each Wikipedia's latest complete dump."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import regex

from enlaza.document import Language
from enlaza.errors import KnowledgeBaseError
from enlaza.kb.sources.wikimedia.web import Web
from enlaza.kb.sources.wikimedia.workspace import write_whole

log = logging.getLogger(__name__)

_JOBS = ("articlesdump", "pagepropstable", "langlinkstable")
_DATE = regex.compile(r'href="(\d{8})/?"')


class _File(msgspec.Struct):
    sha1: str | None = None
    size: int = 0


class _Job(msgspec.Struct):
    status: str
    files: dict[str, _File] = {}


class _Status(msgspec.Struct):
    jobs: dict[str, _Job]


def download_dumps(
    web: Web, mirror: str, languages: Sequence[Language], work: Path
) -> Iterator[Path]:
    for wiki in (f"{lang}wiki" for lang in dict.fromkeys(languages)):
        # A rerun keeps to the date that it started with.
        plan, base = work / f"replies/{wiki}.json", f"{mirror.rstrip('/')}/{wiki}"
        if not plan.exists():
            write_whole(plan, msgspec.json.encode(_latest(web, base)))
        date, files = msgspec.json.decode(plan.read_bytes(), type=tuple[str, dict[str, _File]])
        size = sum(file.size for file in files.values())
        log.info("Downloading %s of %s: %d files, %.1f GB.", wiki, date, len(files), size / 1e9)
        for name, file in files.items():
            path = work / "downloads" / Path(name).name
            web.download(f"{base}/{date}/{name}", path, file.sha1 and f"sha1:{file.sha1}")
            yield path


def _latest(web: Web, base: str) -> tuple[str, dict[str, _File]]:
    """A run takes days, so the newest one is often unfinished."""
    for date in sorted({*_DATE.findall(web.text(f"{base}/") or "")}, reverse=True):
        status = web.text(f"{base}/{date}/dumpstatus.json") or ""
        try:
            jobs = msgspec.json.decode(status, type=_Status).jobs
        except msgspec.DecodeError:
            continue
        if all(name in jobs and jobs[name].status == "done" for name in _JOBS):
            return date, {name: file for job in _JOBS for name, file in jobs[job].files.items()}
    raise KnowledgeBaseError(f"{base}/ lists no complete dump; download one, and name its files")
