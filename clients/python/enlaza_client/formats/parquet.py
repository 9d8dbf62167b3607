"""Results as Parquet: a row for each document, with the fields of a line of JSON Lines."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, BinaryIO

import msgspec

from enlaza_client.formats.files import FormatError

_ROWS_A_GROUP = 5_000


def write_parquet(records: Iterable[dict[str, Any]], out: BinaryIO) -> None:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise FormatError("Parquet needs pyarrow; install it with `pip install pyarrow`") from None

    def record(texts: str, **others: object) -> object:
        return pa.struct({**dict.fromkeys(texts.split(), pa.string()), **others})

    number = pa.float64()
    candidate = record("kb_id label", confidence=number, features=pa.map_(pa.string(), number))
    vote = record(
        "path name kb_id",
        confidence=number,
        normalized_confidence=number,
        candidates=pa.list_(candidate),
    )
    mention = record(
        "text type kind kb_id label url path cluster_id",
        start=pa.int32(),
        end=pa.int32(),
        confidence=number,
        votes=pa.list_(vote),
        attributes=pa.map_(pa.string(), pa.string()),
    )
    schema = pa.schema(
        record(
            "id lang kb_fingerprint text date",
            mentions=pa.list_(mention),
            error=record("code message"),
            warnings=pa.list_(pa.string()),
            metadata=pa.map_(pa.string(), pa.string()),
        )
    )
    rows = map(_row, records)
    with pq.ParquetWriter(out, schema) as writer:
        while group := [*islice(rows, _ROWS_A_GROUP)]:
            writer.write_table(pa.Table.from_pylist(group, schema))


def _row(record: dict[str, Any]) -> dict[str, Any]:
    """What a line of JSON Lines leaves out is empty here, and not null."""
    row = {"kb_fingerprint": "", "warnings": [], **msgspec.to_builtins(record)}
    empty: dict[str, Any] = {"votes": [], "attributes": {}}
    return row | {"mentions": [empty | mention for mention in row.get("mentions", ())]}
