import json
import os
from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.errors import UsageError


@as_command("pol-eval", writes_records=False)
def command(
    files: o.Files = None,
    gold: o.Gold = "gold",
    gold_range: o.GoldRange = None,
    by: o.By = None,
    against: Annotated[
        Path | None,
        Option(metavar="FILE", help="The same records as another system labelled them, to test the difference."),
    ] = None,
    three_way: Annotated[
        bool | None,
        Option("--three-way/--two-way", help="Score mixed against neutral gold. Default: if any label is mixed."),
    ] = None,
    errors: Annotated[
        bool,
        Option("--errors", help="Write the records whose label is the opposite of their true one, the surest first."),
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Write JSON on a terminal too.")] = False,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
) -> None:
    """Compare pol_label with the true labels.

    Gives accuracy with its 95% interval, precision, recall and F1, the confusion matrix, coverage and the majority
    baseline: as tables on a terminal, and otherwise as one line of JSON. A null label counts as wrong. True labels may
    be words, booleans, 1 and 0, +1 and -1, or stars. Neutral ones are counted, and left out of two-class figures.

    Example: pol-label reviews.jsonl | pol-eval --gold stars
    """
    from polcli.cli.job import Job
    from polcli.evaluation.outcomes import disagreements, evaluate

    command.writes_records = errors
    if errors and (by or against):
        raise UsageError("--errors writes records and no figures. Leave out --by and --against.")
    with Job(files, skip_bad=skip_bad, quiet=quiet, reads_text=False) as job:
        if errors:
            job.write(disagreements(job.intake.blocks(), gold, gold_range))
            job.say(f'{job.labels.total():,} disagree with "{gold}"')
            job.labels.clear()
            return
        others = Job([against], quiet=True, reads_text=False).intake.blocks() if against else None
        result = evaluate(job.intake.blocks(), gold, gold_range, by, others, three_way)
        if os.isatty(1) and not as_json:
            from polcli.cli.eval_tables import render

            job.send(render(result).encode())
        else:
            job.send(json.dumps(result).encode() + b"\n")
        job.say(f"{result['accuracy']:.2%} of {result['n']:,} right")
