from pathlib import Path
from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.errors import UsageError


@as_command("pol-explain")
def command(
    files: o.Files = None,
    top: Annotated[int, Option(metavar="N", min=1, help="How many phrases to list for each class.")] = 50,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="List this model's weightiest phrases, and read no records.")
    ] = None,
    words: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the missing and opposite phrases as a lexicon for --add-lexicon."),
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
    from polcli.records.atomic import check_writable, replacing
    from polcli.records.jsonl import encode
    from polcli.report.new_entries import lexicon_text
    from polcli.report.ngrams import AGREES, by_association, by_weight
    from polcli.scorers.rules import Lexicons
    from polcli.text.language import language

    if model and files:
        raise UsageError("--model reads no records. Give either a model or files.")
    lexicons = Lexicons(lexicon or (), add_lexicon or ())
    with Job([model] if model else files, text_field, lang, skip_bad, quiet) as job:
        if words:
            check_writable(job.checked_output(words))
            if words.resolve() in [path.resolve() for path in (lexicon or []) + (add_lexicon or [])]:
                raise UsageError(f"{words} is also a lexicon in use, and would be lost. Name another file.")
        if model:
            loaded = read_model(model)
            if words and loaded.grams.stems and not language(loaded.lang).matches_stems:
                raise UsageError(f"{model} holds stems, and --words needs words. Give the labelled records instead.")
            rows, code = by_weight(loaded, lexicons, top), loaded.lang
        else:
            rows, code = by_association(job.blocks(), job.source, lexicons, top)
        if words:
            with replacing(words) as file:
                file.write(lexicon_text(rows, code, lexicons).encode())
        job.say(f"{len(rows):,} phrases, {sum(row['lexicon'] != AGREES for row in rows):,} of them new to the lexicon")
        job.send(encode(rows))
