from polcli.cli import options as o
from polcli.cli.command import as_command


@as_command("pol-tag")
def command(
    files: o.Files = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Split text into sentences and tokens, and tag their parts of speech.

    Adds pol_tokens and pol_tags: a string for each sentence, with spaces between the items. The tags are those of
    Universal Dependencies. In a language with no tagger, every word is X.

    Example: pol-tag reviews.jsonl > tagged.jsonl
    """
    from polcli.cli.job import Job
    from polcli.text.reader import tag_block
    from polcli.text.tokenizer import Tokenizers

    tokenizers = Tokenizers()
    with Job(files, text_field, lang, skip_bad, quiet, jobs, gives_labels=False) as job:
        job.stream(lambda block: tag_block(block, job.source, tokenizers))
