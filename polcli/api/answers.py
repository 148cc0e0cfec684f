"""What labelled reviews tell: accuracy, phrases and the report. And the word graph of any text."""

import datetime
from typing import Any

from polcli.api.arguments import plain_options
from polcli.api.call import Call, Fields, Records, Reviews
from polcli.api.outputs import output_path
from polcli.evaluation import outcomes
from polcli.evaluation.audit import draw_sample
from polcli.learn.model import Model
from polcli.records.atomic import replacing
from polcli.records.block import value_of
from polcli.records.tables.verdict_file import read_rows
from polcli.scorers.graph.files import encode_graph
from polcli.scorers.graph.links import count_links
from polcli.scorers.rules import Lexicons
from polcli.settings import Auditing, FilePath, Kind, Paths, Reporting, optional_path, paths_of


@plain_options
def evaluate(
    records: Reviews,
    *,
    gold: str = "gold",
    gold_range: str | None = None,
    by: str | None = None,
    against: Reviews | None = None,
    three_way: bool | None = None,
) -> dict[str, Any]:
    """The figures that pol-eval writes as JSON."""
    others = None if against is None else Call(against, reads_text=False).unnumbered()
    return outcomes.evaluate(Call(records, reads_text=False).unnumbered(), gold, gold_range, by, others, three_way)


@plain_options
def disagreements(records: Reviews, *, gold: str = "gold", gold_range: str | None = None) -> Records:
    """The records whose label is the opposite of their true one, the surest first, as pol-eval --errors lists them."""
    call = Call(records, reads_text=False)
    return call.results(outcomes.disagreements(call.intake.blocks(), gold, gold_range))


@plain_options
def audit(
    records: Reviews,
    *,
    size: int = Auditing.size,
    seed: int = 0,
    verdicts: Paths | None = None,
    text_field: Fields = (),
    lang: str | None = None,
) -> Records:
    """The sample of pol-audit. `verdicts` is an earlier one, to extend."""
    call, earlier = Call(records, text_field, lang), [r for p in paths_of(verdicts, "--verdicts") for r in read_rows(p)]
    sample = draw_sample(call.intake, Auditing(size, seed), earlier, lambda note: None)
    return call.rows([{name: value_of(record, name) for name in record} for record in sample])


@plain_options
def explain(
    subject: Reviews | Model,
    *,
    top: int = 50,
    words: FilePath | None = None,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    text_field: Fields = (),
    lang: str | None = None,
    force: bool = False,
) -> Records:
    """The phrases that mark each class in labelled records or in a model, as pol-explain lists them."""
    from polcli.reporting import explain as explaining  # SciPy is slow to import

    settings = Lexicons(lexicon, add_lexicon), top, output_path(words, Kind.PHRASES, force, lexicon, add_lexicon)
    if isinstance(subject, Model):
        return explaining.explain(subject, *settings)
    call = Call(subject, text_field, lang)
    return call.rows(explaining.explain(call.intake, *settings))


@plain_options
def report(
    records: Reviews,
    *,
    output: FilePath | None = None,
    by: Fields | None = None,
    date: str | None = None,
    date_format: str | None = None,
    since: datetime.date | str | None = None,
    until: datetime.date | str | None = None,
    period: str | None = None,
    topics: FilePath | None = None,
    verdicts: Paths | None = None,
    gold: str | None = None,
    gold_range: str | None = None,
    top: int = Reporting.top,
    title: str = Reporting.title,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    text_field: Fields = (),
    lang: str | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """The figures of pol-report --json. `output` is a file for the page."""
    from polcli.reporting.figures import report_figures
    from polcli.reporting.page import encode_report

    seeds, call = optional_path(topics, "--topics"), Call(records, text_field, lang)
    settings = Reporting(by, date, date_format, gold, gold_range, top, title, since, until, period, seeds, verdicts)
    path = output_path(output, Kind.REPORT, force, topics, verdicts, lexicon, add_lexicon)
    figures = report_figures(call.unnumbered(), call.intake.source, Lexicons(lexicon, add_lexicon), settings)
    if path:
        with replacing(path) as file:
            file.write(encode_report(figures, settings, path))
    return figures


@plain_options
def graph(
    texts: Reviews,
    *,
    output: FilePath | None = None,
    text_field: Fields = (),
    lang: str | None = None,
    force: bool = False,
) -> Records:
    """The links that pol-graph counts, each with `lang`, `first`, `second` and `count`. `output` is a graph file."""
    call = Call(texts, text_field, lang)
    path = output_path(output, Kind.GRAPH, force)
    found = count_links(call.intake)
    if path:
        with replacing(path) as file:
            file.write(encode_graph(found))
    return call.rows(
        [
            {"lang": code, **link._asdict(), "count": count}
            for code, links in sorted(found.items())
            for link, count in sorted(links.items())
        ]
    )
