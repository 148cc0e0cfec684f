from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.errors import UsageError
from polcli.settings import Kind


@as_command("pol-explain")
def command(
    files: o.Files = None,
    top: Annotated[int, Option(metavar="N", help="How many phrases to list for each class.")] = 50,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="List this model's weightiest phrases, and read no records.")
    ] = None,
    words: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the missing and opposite phrases as a lexicon for --add-lexicon."),
        Kind.PHRASES,
    ] = None,
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
) -> None:
    """List the words and pairs of words that mark each class.

    Reads labelled records, and writes a line of JSON for each phrase: its class, its pointwise mutual information with
    that class (or its weight in a model), how many reviews hold it, and whether the lexicon agrees, is missing it, or
    says the opposite.

    Example: pol-label reviews.jsonl | pol-explain --top 20 --words shop.tsv
    """
    from polcli.cli.job import Job
    from polcli.learn.model_file import read_model
    from polcli.records.jsonl import encode
    from polcli.reporting.explain import explain
    from polcli.reporting.ngrams import AGREES
    from polcli.scorers.rules import Lexicons

    if model and files:
        raise UsageError("--model reads no records. Give either a model or files.")
    with Job([model] if model else files, text_field, lang, skip_bad, quiet) as job:
        subject = read_model(model) if model else job.intake
        rows = explain(subject, Lexicons(lexicon, add_lexicon), top, words)
        job.say(f"{len(rows):,} phrases, {sum(row['lexicon'] != AGREES for row in rows):,} of them new to the lexicon")
        job.send(encode(rows))
