"""Read and write Parquet, with the extra of that name."""

from collections.abc import Iterator
from typing import IO, Any

from polcli.errors import InputError, UsageError
from polcli.records.fields import PREFIX
from polcli.records.sources import BLOCK_BYTES, MOST_RECORD_BYTES, too_long
from polcli.records.tables.formats import Placed
from polcli.records.tables.grid import own_value
from polcli.records.tables.sheet import Literal, Sheet

try:
    import pyarrow as pa
    from pyarrow import parquet
except ImportError:
    raise UsageError('Parquet needs PyArrow. Install it from the checkout with: pip install ".[parquet]"') from None

_MOST_ROWS_AT_ONCE = 2000
_MOST_DIGITS = 18
# Each kind of column, with how it reads a cell.
_KINDS = {"bool": (pa.bool_(), "true".__eq__), "int": (pa.int64(), int), "float": (pa.float64(), float)}


def parquet_records(file: IO[bytes], source: str) -> Iterator[Placed]:
    try:
        # Reading ahead takes a thread, which can abort Python as it exits.
        table, number = parquet.ParquetFile(file, pre_buffer=False), 0
        groups = map(table.metadata.row_group, range(table.metadata.num_row_groups))
        row_bytes = max((group.total_byte_size // max(group.num_rows, 1) for group in groups), default=0)
        if row_bytes > MOST_RECORD_BYTES:
            raise too_long(source)
        own = [name for name in table.schema_arrow.names if name.startswith(PREFIX)]
        for batch in table.iter_batches(min(BLOCK_BYTES // (row_bytes + 1) + 1, _MOST_ROWS_AT_ONCE), use_threads=False):
            for record in batch.to_pylist():
                number += 1
                yield number, record | {name: own_value(record[name]) for name in own} if own else record
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{source}: cut off, or no Parquet file ({error}). Get it again.") from None


def _kind(cell: str) -> str:
    if type(cell) is not Literal:
        return "text"
    if cell in ("true", "false"):
        return "bool"
    return ("int" if len(cell) <= _MOST_DIGITS else "text") if cell.lstrip("-").isdigit() else "float"


def write_parquet(sheet: Sheet, file: IO[bytes]) -> None:
    """A column of booleans or numbers keeps its type. Any other is text, with lists and objects as their JSON."""
    seen: list[set[str]] = [set() for _ in sheet.columns]
    for rows in sheet.batches(null=None):
        for kinds, cells in zip(seen, zip(*rows, strict=True), strict=True):
            kinds.update(_kind(cell) for cell in cells if cell is not None)
    names = ("float" if kinds == {"int", "float"} else "".join(kinds) for kinds in seen)
    columns: list[tuple[Any, Any]] = [_KINDS.get(name, (pa.string(), str)) for name in names]
    schema = pa.schema(zip(sheet.header(), (kind for kind, _ in columns), strict=True), {"note": "Written by polcli"})
    with parquet.ParquetWriter(file, schema) as writer:
        for rows in sheet.batches(null=None):
            cells_and_readers = zip(zip(*rows, strict=True), (read for _, read in columns), strict=True)
            values = [[None if cell is None else read(cell) for cell in cells] for cells, read in cells_and_readers]
            writer.write_batch(pa.record_batch(values, schema))
