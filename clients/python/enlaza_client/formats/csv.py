"""Results as CSV: a row for each mention, safe to open in a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from enlaza_client.values import Document, Mention, Result

_COLUMNS = """document_id lang start end text type kind kb_id label url confidence path cluster_id
context date metadata attributes""".split()
_CONTEXT = 80
_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def result_rows(annotated: Iterable[tuple[Document, Result]]) -> Iterator[str]:
    yield "\ufeff" + _written([_COLUMNS])  # Without a BOM, Excel misreads accents and Chinese.
    for document, result in annotated:
        shared: dict[str, object] = {"document_id": result.id, "lang": result.lang}
        shared |= {"date": document.date, "metadata": document.metadata}
        rows = (
            shared | asdict(mention) | {"context": _context(document.text, mention)}
            for mention in result.mentions
        )
        yield _written([_as_text(row[column]) for column in _COLUMNS] for row in rows)


def _written(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(out := io.StringIO()).writerows(rows)
    return out.getvalue()


def _context(text: str, mention: Mention) -> str:
    return " ".join(text[max(mention.start - _CONTEXT, 0) : mention.end + _CONTEXT].split())


def _as_text(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    if not isinstance(value, str):
        return value
    is_risky = value.lstrip().startswith(_STARTS_A_FORMULA) or value.startswith(("\t", "\r", "\n"))
    return f"'{value}" if is_risky else value
