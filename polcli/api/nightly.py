"""The job for cron."""

from polcli.api.arguments import plain_options
from polcli.api.call import Fields
from polcli.api.outputs import output_path
from polcli.inbox.night import Night
from polcli.records.tables.importer import Importer
from polcli.scorers.rules import Lexicons
from polcli.settings import FilePath, Kind, Labelling, Paths, Reporting, Selection, Training, optional_path, path_of
from polcli.text.reader import text_source


@plain_options
def nightly(
    inbox: FilePath,
    state: FilePath,
    *,
    report: FilePath | None = None,
    by: Fields | None = None,
    date: str | None = None,
    date_format: str | None = None,
    period: str | None = None,
    title: str = Reporting.title,
    topics: FilePath | None = None,
    three_way: bool = False,
    ratio: FilePath | float = "auto",
    verdicts: Paths | None = None,
    labels: str | None = None,
    gold_range: str | None = None,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    dictionary: FilePath | None = None,
    teacher: FilePath | None = None,
    budget: int | None = None,
    seed: int = 0,
    text_field: Fields = (),
    encoding: str | None = None,
    delimiter: str | None = None,
    lang: str | None = None,
    skip_bad: FilePath | None = None,
    force: bool = False,
) -> list[str]:
    """One run of pol-nightly. Returns a line for each file that could not be read."""
    return Night(
        path_of(inbox, "INBOX"),
        path_of(state, "STATE"),
        Importer.of(text_source(text_field, None).fields, encoding, delimiter),
        text_source(None, lang),
        Lexicons(lexicon, add_lexicon),
        Training(labels=labels, gold_range=gold_range, three_way=three_way, seed=seed, verdicts=verdicts),
        Selection(ratio=ratio),
        Labelling(optional_path(dictionary, "--dictionary"), teacher, budget),
        output_path(report, Kind.REPORT, force, topics, verdicts, lexicon, add_lexicon),
        Reporting(by, date, date_format, title=title, period=period, topics=optional_path(topics, "--topics")),
        output_path(skip_bad, Kind.BAD_LINES, force, verdicts, lexicon, add_lexicon),
        force,
    ).run()
