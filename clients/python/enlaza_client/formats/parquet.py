"""Results as Parquet: a row for each document, with the fields of a line of JSON Lines."""

from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO

import msgspec

from enlaza_client.formats.files import FormatError
from enlaza_client.values import Result

_ROWS_A_GROUP = 5_000


def write_parquet(results: Iterable[Result], out: BinaryIO) -> None:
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
            "id lang kb_fingerprint",
            mentions=pa.list_(mention),
            error=record("code message"),
            warnings=pa.list_(pa.string()),
        )
    )
    rows = map(msgspec.to_builtins, results)
    with pq.ParquetWriter(out, schema) as writer:
        while group := [*islice(rows, _ROWS_A_GROUP)]:
            writer.write_table(pa.Table.from_pylist(group, schema))
