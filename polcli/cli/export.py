import os
from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command, printable
from polcli.errors import UsageError

_NOT_WRITTEN = (".xls", ".xlsm", ".ods", ".json", ".jsonl", ".gz")


@as_command("pol-export", writes_records=False)
def command(
    files: o.Files = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Replace FILE, only on success. A name in .xlsx chooses xlsx."),
    ] = None,
    delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="What separates the cells of CSV. Default: a comma, or tab for .tsv.")
    ] = None,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
) -> None:
    """Turn JSONL into CSV or xlsx for a spreadsheet.

    Your columns come first, then the pol_ columns. A review that looks like a formula stays text. Only xlsx keeps Excel
    from altering ids such as 007. If an earlier command failed, nothing is written.

    Example: pol-label reviews.csv | pol-export --output labelled.xlsx
    """
    from polcli.cli.job import Job
    from polcli.records.atomic import replacing
    from polcli.records.spool import Spool
    from polcli.records.tables.delimited import delimiter_named
    from polcli.records.tables.export_csv import csv_chunks
    from polcli.records.tables.sheet import Sheet

    suffix = output.suffix.lower() if output else ""
    if suffix in _NOT_WRITTEN:
        raise UsageError(f"--output {output}: cannot write {suffix}. Name a .csv, .tsv or .xlsx file.")
    delimiter = delimiter_named(delimiter or ("tab" if suffix == ".tsv" else ","))
    with Job(files, skip_bad=skip_bad, quiet=quiet, reads_text=False, gives_labels=False) as job, Spool() as spool:
        if output:
            job.checked_output(output)
        sheet = Sheet.of(job.blocks(), spool)
        job.say(f"{len(spool):,} row{'s' * (len(spool) != 1)}" + f" in {output}" * bool(output))
        if output is None:
            for chunk in csv_chunks(sheet, delimiter, job.say):
                job.send(_for_terminal(chunk) if os.isatty(1) else chunk)
            return
        with replacing(output) as file:
            if suffix == ".xlsx":
                from polcli.records.tables.export_xlsx import write_xlsx  # openpyxl is slow to import

                write_xlsx(sheet, file, job.say)
            else:
                file.writelines(csv_chunks(sheet, delimiter, job.say))


def _for_terminal(chunk: bytes) -> bytes:
    return "\n".join(map(printable, chunk.decode("utf-8-sig").replace("\r\n", "\n").split("\n"))).encode()
