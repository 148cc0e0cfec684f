import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.errors import UsageError
from polcli.settings import Auditing, Kind


@as_command("pol-audit")
def command(
    files: o.Files = None,
    size: Annotated[
        int, Option(metavar="N", help="How many reviews the sample is to have, with any that it has already.")
    ] = Auditing.size,
    ask: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Ask for each verdict in the terminal, and keep them in FILE. Run it again to go on."
        ),
        Kind.SAMPLE,
    ] = None,
    verdicts: o.Verdicts = None,
    seed: o.Seed = 0,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
) -> None:
    """Draw the reviews that are best worth a person's verdict.

    Writes them without their labels, with pol_chance (that of being drawn) and an empty pol_verdict. Fill that in with
    positive, negative, mixed or skip: here with --ask, or in a spreadsheet from pol-export. Then give the file to
    pol-label or pol-report with --verdicts. To extend a sample, give it with --ask or --verdicts, and a larger --size.

    Example: pol-audit labelled.jsonl --ask verdicts.jsonl
    """
    from polcli.cli.ask import Interview, keyboard
    from polcli.cli.job import Job
    from polcli.evaluation.audit import draw_sample
    from polcli.records.block import Block
    from polcli.records.tables.verdict_file import read_rows
    from polcli.text.reader import text_source

    settings, resumes = Auditing(size, seed), bool(ask and ask.is_file() and ask.stat().st_size)
    if resumes and verdicts:
        raise UsageError(f"--ask {ask} has a sample already. Leave out --verdicts, or name a new file.")
    earlier = [row for path in ([ask] if ask and resumes else verdicts or ()) for row in read_rows(path)]
    with keyboard(bool(ask)) as keys:
        if ask and resumes and not files and sys.stdin.isatty():
            Interview(ask, [row.record for row in earlier], text_source(text_field, lang), quiet).run(keys)
            return
        with Job(files, text_field, lang, skip_bad, quiet or bool(ask), gives_labels=False) as job:
            sample = draw_sample(job.intake, settings, earlier, job.say)
            if not ask:
                job.write([Block(sample, "<sample>", range(1, len(sample) + 1))])
        if ask:
            Interview(ask, sample, job.source, quiet).run(keys)
