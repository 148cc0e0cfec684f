"""Write records as the kind of table that a file's name asks for."""

from collections.abc import Callable, Iterable
from pathlib import Path

from polcli.errors import UsageError
from polcli.records.atomic import replacing
from polcli.records.block import Block, Say
from polcli.records.outputs import stamp
from polcli.records.sources import COMPRESSIONS
from polcli.records.spool import Spool
from polcli.records.tables.delimited import delimiter_named
from polcli.records.tables.export_csv import csv_chunks
from polcli.records.tables.sheet import Sheet
from polcli.settings import Kind

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
_NOT_WRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".json", ".jsonl", ".zip", ".feather", ".arrow", *COMPRESSIONS)


def export(blocks: Iterable[Block], output: Path | Callable[[bytes], None], delimiter: str | None, say: Say) -> None:
    """`output` is a file to replace, or a function that takes the parts of a CSV file."""
    path = output if isinstance(output, Path) else None
    suffix = path.suffix.lower() if path else ""
    if suffix in _NOT_WRITTEN:
        raise UsageError(f"--output {path}: cannot write {suffix}. Name a .csv, .tsv, .xlsx or .parquet file.")
    delimiter = delimiter_named(delimiter or ("tab" if suffix == ".tsv" else ","))
    if suffix == ".parquet":
        from polcli.records.tables.parquet import write_parquet  # which fails at once without its extra
    with Spool() as spool:
        sheet = Sheet.of(blocks, spool)
        say(f"{len(spool):,} row{'s' * (len(spool) != 1)}" + f" in {path}" * bool(path))
        if not isinstance(output, Path):
            for chunk in csv_chunks(sheet, delimiter, say):
                output(chunk)
            return
        with replacing(output) as file:
            if suffix == ".xlsx":
                from polcli.records.tables.export_xlsx import write_xlsx  # openpyxl is slow to import

                write_xlsx(sheet, file, say)
            elif suffix == ".parquet":
                write_parquet(sheet, file)
            else:
                file.writelines(csv_chunks(sheet, delimiter, say))
        stamp(output, Kind.TABLE)
