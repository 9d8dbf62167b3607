"""Parquet: a document for each row."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from pyarrow.parquet import ParquetFile

from enlaza_client.formats import limits
from enlaza_client.formats.files import File
from enlaza_client.formats.readers import fields
from enlaza_client.formats.readers.reading import Reading, damaged
from enlaza_client.formats.readers.records import Records, flattened
from enlaza_client.inputs import Input

_KIND = "a Parquet file"
_ROWS_AT_ONCE = 64


def read(file: File, reading: Reading) -> Iterator[Input]:
    is_on_disk = file.path.is_file() and file.path.suffix.lower() == ".parquet"
    stream = file.stream if is_on_disk else BytesIO(file.content())
    size = stream.seek(0, 2)
    with damaged(_KIND):
        table = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        unpacked = sum(group.total_byte_size for group in groups)
    limits.check_expansion(unpacked, size)
    records = Records(file, reading)
    for number, row in enumerate(_rows(table), 1):
        record = flattened(row)
        if number == 1:
            fields.find_fields([*record], reading)
            fields.check_named([*record], reading)
        if any(value not in (None, "") for value in record.values()):
            yield records.document(record, "row", number)


def _rows(table: ParquetFile) -> Iterator[dict[str, Any]]:
    with damaged(_KIND):
        for batch in table.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            yield from batch.to_pylist()
