"""What pol-train and pol-label share: write the records, and only then replace the model."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from polcli.cli.job import Job
from polcli.learn.corpus import Corpus
from polcli.learn.model_file import write_model
from polcli.learn.train import Trained
from polcli.records.atomic import replacing


def write_trained(job: Job, trained: Trained, corpus: Corpus, model_path: Path | None) -> None:
    save_after(lambda: job.write_mapped(trained.labelled, corpus.records.packed()), trained, model_path, job)


def save_after(write_records: Callable[[], None], trained: Trained, path: Path | None, job: Job) -> None:
    if path and not trained.has_learned:
        job.say(f"{path} is left as it was" if path.exists() else f"{path} holds the rules alone")
    if not path or (path.exists() and not trained.has_learned):
        write_records()
        return
    with replacing(path) as file:
        write_model(trained.model, file)
        file.flush()
        with suppress(BrokenPipeError):  # `| head` takes nothing from the model
            write_records()
