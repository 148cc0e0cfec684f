from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.settings import Selection


@as_command("pol-select")
def command(
    files: o.Files = None,
    per_class: Annotated[
        int | None,
        Option(metavar="N", help="Take up to N from each end; fewer of the smaller class if --ratio is given."),
    ] = None,
    fraction: Annotated[
        float | None, Option(metavar="F", help="Take this share of all records, split by the ratio. Default: 0.7.")
    ] = None,
    ratio: o.Ratio = "auto",
    only: Annotated[bool, Option("--only", help="Drop the records that are not selected.")] = False,
    gold: o.Gold = "gold",
    gold_range: o.GoldRange = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Mark the surest scored records as the training set.

    Adds pol_rank and pol_selected, the label to train on or null. The other records pass through, since pol-train
    labels them too; its default method also learns from them, so the size matters only to svm and maxent.
    A record never gets another class than its score's, so a class may fall short.
    --gold and --gold-range apply only to the file that --ratio names.

    Example: pol-score reviews.jsonl | pol-select --per-class 500 | pol-train
    """
    from polcli.cli.job import Job
    from polcli.scorers.rules import Lexicons
    from polcli.selection.select import select

    settings = Selection(per_class, fraction, ratio, only, gold, gold_range)
    with Job(files, text_field, lang, skip_bad, quiet, jobs, reads_text=False, gives_labels=False) as job:
        job.write(select(job.intake.blocks(), job.source, Lexicons(), settings, job.say))
