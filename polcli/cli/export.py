import os
from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command, printable
from polcli.settings import Kind


@as_command("pol-export", writes_records=False)
def command(
    files: o.Files = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Replace FILE, only on success. .tsv, .xlsx or .parquet chooses the format.",
        ),
        Kind.TABLE,
    ] = None,
    delimiter: Annotated[
        str | None, Option(metavar="CHAR", help="What separates the cells of CSV. Default: a comma, or tab for .tsv.")
    ] = None,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
) -> None:
    """Turn JSONL into CSV, xlsx or Parquet.

    Your columns come first, then the pol_ columns. A review that looks like a formula stays text. Only xlsx keeps Excel
    from altering ids such as 007. If an earlier command failed, nothing is written.

    Example: pol-label reviews.csv | pol-export --output labelled.xlsx
    """
    from polcli.cli.job import Job
    from polcli.records.tables.exporter import export

    with Job(files, skip_bad=skip_bad, quiet=quiet, reads_text=False, gives_labels=False) as job:

        def send(chunk: bytes) -> None:
            job.send(_for_terminal(chunk) if os.isatty(1) else chunk)

        export(job.intake.blocks(), output or send, delimiter, job.say)


def _for_terminal(chunk: bytes) -> bytes:
    return "\n".join(map(printable, chunk.decode("utf-8-sig").replace("\r\n", "\n").split("\n"))).encode()
