from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command

Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The input's encoding, if it is not UTF-8, UTF-16 or Windows-1252."),
]
Delimiter = Annotated[
    str | None,
    Option("--delimiter", metavar="CHAR", help="What separates the cells: a character, or tab. Default: detected."),
]


@as_command("pol-import")
def command(
    files: o.Files = None,
    text_field: o.TextField = None,
    encoding: Encoding = None,
    delimiter: Delimiter = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
) -> None:
    """Turn a spreadsheet or another export into JSONL.

    Reads CSV, TSV, xlsx, a JSON array, JSONL, lines of text, or a folder of text files. Without --text-field it takes
    the column that plainly holds the reviews, after their title, and says which. The other commands then need no flag.

    Example: pol-import reviews.xlsx | pol-score
    """
    from polcli.cli.job import Job
    from polcli.records.tables.importer import import_lines

    with Job(files, lang=lang, skip_bad=skip_bad, quiet=quiet, reads_text=False, gives_labels=False) as job:
        job.lines = import_lines(files, text_field, encoding, delimiter, job.say)
        job.write(job.blocks())
