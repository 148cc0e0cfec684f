import os
from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.errors import UsageError
from polcli.settings import Kind, Reporting


@as_command("pol-report", writes_records=False)
def command(
    files: o.Files = None,
    by: o.ReportBy = None,
    date: o.Date = None,
    date_format: o.DateFormat = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Leave out reviews before this day, month or year, such as 2024-03.")
    ] = None,
    until: Annotated[
        str | None, Option(metavar="DATE", help="Leave out reviews after this day, month or year.")
    ] = None,
    period: o.Period = None,
    topics: o.TopicFile = None,
    verdicts: o.Verdicts = None,
    gold: Annotated[
        str | None,
        Option(
            metavar="FIELD",
            help="Show the accuracy against the true labels or stars in this field, and where they disagree.",
        ),
    ] = None,
    gold_range: o.GoldRange = None,
    top: Annotated[
        int, Option(metavar="N", help="How many complaints, praises and uncertain reviews to show.")
    ] = Reporting.top,
    title: o.Title = Reporting.title,
    as_json: Annotated[bool, Option("--json", help="Write the figures as one line of JSON, and no page.")] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here, replacing FILE only on success."),
        Kind.REPORT,
    ] = None,
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
) -> None:
    """Sum up labelled records in one self-contained HTML page.

    Shows the share of each class, the topics that people complain of and how much each costs, with quotes, and how sure
    the labels are; and if asked, what changed, trends, groups and the accuracy. It uses the records' pol_aspects, and
    finds the topics itself if they have none. The page has no script and loads nothing.

    Example: pol-label reviews.jsonl | pol-report --by product --date date > report.html
    """
    from polcli.cli.job import Job
    from polcli.records.atomic import replacing
    from polcli.reporting.figures import report_figures
    from polcli.reporting.page import encode_report
    from polcli.scorers.rules import Lexicons
    from polcli.weighing.estimates import Estimate

    settings = Reporting(by, date, date_format, gold, gold_range, top, title, since, until, period, topics, verdicts)
    if os.isatty(1) and not (output or as_json):
        raise UsageError("the page is HTML, for a browser. Add --output report.html, or --json.")
    with Job(files, text_field, lang, skip_bad, quiet) as job:
        figures = report_figures(job.intake.blocks(), job.source, Lexicons(lexicon, add_lexicon), settings)
        data = encode_report(figures, settings, output, as_json)
        if output:
            with replacing(output) as file:
                file.write(data)
        else:
            job.send(data)
        job.say(
            f"{figures['records']:,} records, {figures['negative']:,} negative, {figures['no_label']:,} with no label"
        )
        if figures["negative_share"] is not None:
            job.say(f"estimated share of negatives {Estimate(figures['negative_share'], *figures['interval'])}")
        if (trend := figures["trend"]) and trend["missing"] + trend["unreadable"]:
            job.say(f"{trend['missing']:,} missing and {trend['unreadable']:,} unreadable dates")
