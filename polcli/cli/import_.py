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

    Reads CSV, TSV, xlsx, xls, ods, Parquet, JSON, JSONL, lines of text, a zip of those, or a folder of text files.
    Without --text-field it takes the columns that plainly hold the reviews, after their title, and says which. Every
    other command reads the same files; this one shows what they see.

    Example: pol-import reviews.xlsx | pol-score
    """
    from polcli.cli.job import Job

    with Job(files, text_field, lang, skip_bad, quiet, reads_text=False, gives_labels=False) as job:
        job.read_exports(encoding, delimiter)
        job.write(job.intake.blocks())
