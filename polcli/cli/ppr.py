from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.settings import DAMPING, PAPER_DAMPING, Kind, PageRank


@as_command("pol-ppr")
def command(
    files: o.Files = None,
    paper: Annotated[
        bool, Option("--paper", help="The published setting: plain words, and ungraded seeds from the word graph.")
    ] = False,
    two_stage: Annotated[
        bool, Option("--two-stage", help="Rank the word graph first, and seed the joint graph with the result.")
    ] = False,
    graph: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="A file from pol-graph, in place of our graph and the input's links. Repeatable."),
    ] = None,
    dictionary: o.Dictionary = None,
    words: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the induced lexicon, in the form that --lexicon reads."),
        Kind.INDUCED,
    ] = None,
    damping: Annotated[
        float | None,
        Option(
            metavar="D", help=f"The chance that the walk goes on. Default: {DAMPING}, or {PAPER_DAMPING} with --paper."
        ),
    ] = None,
    lexicon: o.LexiconPaths = None,
    add_lexicon: o.AddLexiconPaths = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Score each record by Polarity PageRank.

    Links the records to their words, and words to each other, then walks that graph from the lexicon's positive and
    from its negative entries. Adds pol_score (the log ratio of the two ranks), pol_label and pol_confidence. A record
    that no seed reaches has a null label. A score depends on the rest of the collection.

    Example: pol-ppr --words induced.tsv reviews.jsonl | pol-select | pol-train
    """
    from polcli.cli.job import Job
    from polcli.scorers.graph.ppr import ppr
    from polcli.scorers.rules import Lexicons

    with Job(files, text_field, lang, skip_bad, quiet, jobs) as job:
        settings = PageRank(paper, two_stage, tuple(graph or ()), dictionary, words, damping)
        job.write(ppr(job.intake.blocks(), job.source, Lexicons(lexicon, add_lexicon), settings, job.say))
