from polcli.cli import options as o
from polcli.cli.command import as_command


@as_command("pol-split")
def command(
    files: o.Files = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    jobs: o.Jobs = 1,
    quiet: o.Quiet = False,
) -> None:
    """Write one record for each sentence.

    It has your fields, with the sentence, exactly as written, as its text. pol_record is the source record's place in
    the input, from 1; pol_start and pol_end are the sentence's offsets in that record's text. With several text fields,
    pol_field names the one that holds the sentence, and the others are empty. A record with no sentence is kept.

    Example: pol-split reviews.jsonl | pol-predict --model shop.model
    """
    from polcli.cli.job import Job
    from polcli.text.split import split

    with Job(files, text_field, lang, skip_bad, quiet, jobs, gives_labels=False) as job:
        job.write(split(job.intake))
