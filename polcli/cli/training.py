"""What pol-train and pol-label share: train, write the records, and only then replace the model."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from polcli.cli.job import Job
from polcli.learn.model_file import write_model
from polcli.learn.train import train
from polcli.records.atomic import check_writable, replacing
from polcli.records.block import Block
from polcli.records.spool import Spool
from polcli.scorers.rules import Lexicons
from polcli.settings import Training


def train_and_write(
    job: Job, blocks: Iterable[Block], lexicons: Lexicons, settings: Training, model_path: Path | None
) -> None:
    if model_path:
        check_writable(job.checked_output(model_path))
    with Spool() as spool:
        trained = train(blocks, spool, job.source, lexicons, settings, job.say)
        if model_path and not trained.has_learned:
            job.say(f"{model_path} is left as it was" if model_path.exists() else f"{model_path} holds the rules alone")
        if not model_path or (model_path.exists() and not trained.has_learned):
            job.write(trained.blocks)
            return
        with replacing(model_path) as file:
            write_model(trained.model, file)
            file.flush()
            with suppress(BrokenPipeError):  # `| head` takes nothing from the model
                job.write(trained.blocks)
