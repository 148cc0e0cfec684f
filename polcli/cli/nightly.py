from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from polcli.cli import options as o
from polcli.cli.command import as_command, printable
from polcli.errors import InputError, UsageError
from polcli.settings import Kind, Labelling, Reporting, Selection, Training


@as_command("pol-nightly", writes_records=False)
def command(
    inbox: Annotated[str, Argument(metavar="INBOX", help="A folder of exports, which is never changed.")],
    state: Annotated[str, Argument(metavar="STATE", help="A folder for the model and the labelled reviews.")],
    report: Annotated[
        Path | None,
        Option(metavar="FILE", help="Keep a report of all the reviews here, as by pol-report."),
        Kind.REPORT,
    ] = None,
    by: o.ReportBy = None,
    date: o.Date = None,
    date_format: o.DateFormat = None,
    period: o.Period = None,
    title: o.Title = Reporting.title,
    topics: o.TopicFile = None,
    three_way: o.ThreeWay = False,
    ratio: o.Ratio = "auto",
    verdicts: o.Verdicts = None,
    labels: o.Labels = None,
    gold_range: o.GoldRange = None,
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    dictionary: o.Dictionary = None,
    teacher: o.Teacher = None,
    budget: o.Budget = None,
    seed: o.Seed = 0,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
    delimiter: o.Delimiter = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
    force: bool = False,
) -> None:
    """Label the new reviews of a folder, and retrain on all so far.

    Made for cron: it is silent when all is well, a second copy waits for the first, and the next run finishes one that
    was killed. STATE gets "model", and "labelled", which holds each review once, in its latest version. When an option
    changes, or a file that one names, every review is labelled again.

    A bad file is reported on each run until it is mended or removed. Meanwhile the model stays as it is, and labels the
    other new files. Unfinished downloads, hidden files and a README are passed over.

    Example: pol-nightly /srv/shop/exports /srv/shop/sentiment --report /srv/www/report.html --date date
    """
    from polcli.inbox.night import Night
    from polcli.records.tables.importer import Importer
    from polcli.scorers.rules import Lexicons
    from polcli.text.reader import text_source

    reporting = Reporting(by, date, date_format, title=title, period=period, topics=topics)
    if not report and reporting != Reporting():
        raise UsageError("--by, --date, --title and --topics are for the report. Add --report FILE.")
    training = Training(labels=labels, gold_range=gold_range, three_way=three_way, seed=seed, verdicts=verdicts)
    reading = Importer.of(text_field, encoding, delimiter), text_source(None, lang), Lexicons(lexicon, add_lexicon)
    settings = training, Selection(ratio=ratio), Labelling(dictionary, teacher, budget)
    faults = Night(Path(inbox), Path(state), *reading, *settings, report, reporting, skip_bad, force).run()
    for fault in faults[:-1]:
        typer.echo(printable(f"pol-nightly: {fault}"), err=True)
    if faults:
        raise InputError(faults[-1])
