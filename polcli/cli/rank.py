from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.settings import Norm


@as_command("pol-rank")
def command(
    files: o.Files = None,
    norm: Annotated[
        Norm | None,
        Option(help="Redo pol_confidence: the score over 1, the hits, the words, their square root, or the sentences."),
    ] = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Sort scored records by confidence, the surest first.

    Adds pol_rank, which is 1 for the surest. Records that are equally sure keep their order.

    Example: pol-score reviews.jsonl | pol-rank --norm words | head
    """
    from polcli.cli.job import Job
    from polcli.selection.rank import rank

    with Job(files, text_field, lang, skip_bad, quiet, jobs, gives_labels=False) as job:
        job.write(rank(job.intake, norm))
