from typing import Annotated

from typer import Option

from polcli.cli import options as o
from polcli.cli.command import as_command
from polcli.settings import DEFAULT_TEACHER, Teaching


@as_command("pol-teach")
def command(
    files: o.Files = None,
    teacher: Annotated[
        str, Option(metavar="NAME_OR_FOLDER", help="A Hugging Face sequence classifier, with safetensors weights.")
    ] = DEFAULT_TEACHER,
    teacher_labels: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="What the teacher's classes mean, in order, such as negative,neutral,positive. "
            "Default: from its configuration.",
        ),
    ] = None,
    budget: Annotated[
        int | None, Option(metavar="N", help="Read only the N texts whose scores are least sure.")
    ] = None,
    device: Annotated[
        str | None, Option(metavar="NAME", help="cpu, cuda, cuda:1 or mps. Default: a GPU if there is one.")
    ] = None,
    text_field: o.TextField = None,
    lang: o.Lang = None,
    skip_bad: o.SkipBad = None,
    quiet: o.Quiet = False,
) -> None:
    """Score records with a pretrained model.

    Adds pol_teacher: the model's log odds of positive, or null for a record that it did not read. If it reads them all,
    it also writes pol_score, pol_label and pol_confidence; with a smaller --budget, those stay as the scorer gave them.
    Needs the extra "teacher". A named model is downloaded on first use; the default takes 670 MB.

    Example: pol-score reviews.jsonl | pol-teach --budget 2000 | pol-select | pol-train
    """
    from polcli.cli.job import Job
    from polcli.scorers.teacher.teach import load_teacher, teach

    settings = Teaching(teacher, teacher_labels, budget, device)
    with Job(files, text_field, lang, skip_bad, quiet) as job:
        job.write(teach(job.intake.blocks(), job.source, load_teacher(settings), settings.budget, job.say))
