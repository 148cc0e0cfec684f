"""Label the ledger's reviews."""

from pathlib import Path

from polcli.inbox.ledger import Ledger
from polcli.learn.corpus import Corpus
from polcli.learn.drift import Watch
from polcli.learn.label import Bootstrap
from polcli.learn.model_file import read_model, write_model
from polcli.learn.predict import predict_block, source_for
from polcli.records.atomic import replacing
from polcli.scorers.rules import Lexicons
from polcli.settings import Labelling, Selection, Training
from polcli.text.intake import Intake


def predict_new(ledger: Ledger, intake: Intake, path: Path, saves: bool) -> None:
    """With the last model, which also shows whether they are unlike all before. They stay due for the next."""
    model = read_model(path)
    watch = Watch(model, "Check that the new files belong in this inbox.")
    intake.source, blocks = source_for(model, intake.source), []
    for block in intake.blocks():
        watch.see(predict_block(block, model, intake.source))
        blocks += [block] * saves
    watch.look()
    with ledger.step():
        for block in blocks:
            ledger.save_results(block, stays_due=True)


def retrain(
    ledger: Ledger,
    intake: Intake,
    path: Path,
    drafts: Path,
    lexicons: Lexicons,
    training: Training,
    selection: Selection,
    labelling: Labelling,
) -> None:
    """On every review. Those that are due get this run's labels; and stay due, if there were too few to learn from."""
    bootstrap = Bootstrap(intake.source, lexicons, training, selection, labelling, lambda note: None)
    with Corpus() as corpus:
        trained = bootstrap.run(intake, corpus)
        with replacing(path, drafts) as file:
            write_model(trained.model, file)
        with ledger.step():
            for piece in corpus.records.packed():
                ledger.save_results(trained.labelled(piece), stays_due=not trained.has_learned)
            ledger.set_note("must retrain", "")
            ledger.set_note("model is void", "")
