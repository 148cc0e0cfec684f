from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command


@as_command("pol-graph")
def command(
    files: o.Files = None,
    text: Annotated[bool, Option("--text", help="Read plain text, whatever it looks like.")] = False,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Count "adjective and adjective" links, as a word graph for pol-ppr --graph.

    Reads reviews as pol-import does, and a .txt file as plain text. Writes two words and a count on each line. Graph
    files add up, so a large corpus can be counted in parts. In a language with no tagger, any two content words count.

    Example: pol-graph articles.txt.gz reviews.jsonl > shop.graph
    """
    from polcli.cli.job import Job
    from polcli.scorers.graph.files import encode_graph
    from polcli.scorers.graph.links import count_links
    from polcli.scorers.graph.plain_text import with_plain_text

    with Job(files, text_field, lang, skip_bad, quiet, jobs, gives_labels=False) as job:
        job.read_from(with_plain_text(job.files, job.importer, text))
        graph = count_links(job.intake)
        job.send(encode_graph(graph))
        job.say(f"{sum(links.total() for links in graph.values()):,} links, {sum(map(len, graph.values())):,} distinct")
