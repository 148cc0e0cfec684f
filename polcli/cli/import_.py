from polcli.cli import options as o
from polcli.cli.command import as_command


@as_command("pol-import")
def command(
    files: o.Files = None,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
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
        job.read_from(import_lines(files, text_field, encoding, delimiter, job.say))
        job.write(job.intake.blocks())
