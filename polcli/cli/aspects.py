from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command


@as_command("pol-aspects")
def command(
    files: o.Files = None,
    topics: o.TopicFile = None,
    terms: Annotated[
        str | None, Option(metavar="FIELD", help="Judge the terms in FIELD, a list of objects with start and end.")
    ] = None,
    rows: Annotated[bool, Option("--rows", help="Write one flat record for each mention, for SQL and pivots.")] = False,
    model: Annotated[
        Path | None,
        Option(metavar="FILE", help="Use the topics and words of a saved model, and write as records come."),
    ] = None,
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Say what each opinion is about.

    Adds pol_aspects: for each mention its term, start, end, topic, label (positive, negative or neutral) and score.
    Without --model it first learns the collection's topics and words, as pol-label --save-model does.

    Example: pol-aspects reviews.jsonl --rows | pol-export -o mentions.xlsx
    """
    from polcli.cli.job import Job
    from polcli.learn.aspect_runs import AspectRun
    from polcli.learn.model_file import read_model
    from polcli.mining.output import as_rows
    from polcli.scorers.rules import Lexicons

    saved = read_model(model) if model else None
    with Job(files, text_field, lang, skip_bad, quiet, jobs, gives_labels=False) as job:
        run = AspectRun(job.intake, saved, Lexicons(lexicon, add_lexicon), topics, terms, job.say)
        if rows:
            job.write(as_rows(run.blocks()))
        else:
            job.write_through(run.map)
