"""What pol-train and pol-label share: train, write the records, and only then replace the model."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from polcli.cli.job import Job
from polcli.learn.model_file import write_model
from polcli.learn.train import Trained, Trainer
from polcli.records.atomic import replacing
from polcli.records.block import Block
from polcli.records.spool import Packed, Spool
from polcli.scorers.rules import Lexicons, score_block
from polcli.settings import PageRank


def scored_blocks(
    job: Job, lexicons: Lexicons, dictionary: Path | None, teacher: str | None, budget: int | None
) -> Iterable[Block]:
    if dictionary:
        from polcli.scorers.graph.ppr import ppr

        settings = PageRank(dictionary=dictionary, english_seeds=bool(lexicons.paths[0]))
        blocks = ppr(job.blocks(), job.source, lexicons, settings, job.say)
    else:
        blocks = job.blocks(lambda block: score_block(block, job.source, lexicons))
    if teacher:
        from polcli.scorers.teacher.model import Teacher
        from polcli.scorers.teacher.teach import teach

        blocks = teach(blocks, job.source, Teacher(teacher), budget, job.say)
    return blocks


def train_and_write(job: Job, blocks: Iterable[Block], trainer: Trainer, model_path: Path | None) -> None:
    with Spool() as spool:
        trained = trainer.train(blocks, spool)

        def labelled(piece: tuple[slice, Packed]) -> Block:
            block = piece[1].block()
            trained.label(block, piece[0], job.source, trainer.settings.keep_tokens)
            return block

        save_after(lambda: job.write_mapped(labelled, spool.packed()), trained, model_path, job)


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
