"""Label JSONL shards on a Dask cluster. Needs the extra `cluster`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from polcli.api.arguments import plain_options
from polcli.api.call import Fields
from polcli.api.models import checked_model
from polcli.cluster.connect import connect
from polcli.learn.model import Model
from polcli.learn.predict import source_for
from polcli.learn.train import Trainer
from polcli.scorers.rules import Lexicons
from polcli.settings import FilePath, Paths, Selection, Training
from polcli.text.intake import Intake
from polcli.text.reader import text_source


@dataclass
class LabelledShards:
    counts: dict[str | None, int]  # of each label
    model: Model = field(repr=False)
    notes: list[str]  # what the command would say in its summary line


def _urls(shards: Paths) -> list[str]:
    """Not as paths, which would spoil the // of a URL."""
    return list(map(str, shards if isinstance(shards, Sequence) and not isinstance(shards, str) else [shards]))


@plain_options
def label_shards(
    shards: Paths,
    *,
    cluster: str,
    output: FilePath,
    text_field: Fields = (),
    lang: str | None = None,
    ratio: FilePath | float = "auto",
    labels: str | None = None,
    gold_range: str | None = None,
    three_way: bool = False,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    seed: int = 0,
    force: bool = False,
) -> LabelledShards:
    """As pol-label --cluster."""
    intake, notes = Intake((), text_source(None, lang)), list[str]()
    settings = Training(labels=labels, gold_range=gold_range, three_way=three_way, seed=seed)
    lexicons = Lexicons(lexicon, add_lexicon)
    trainer = Trainer(intake.source, lexicons, settings, notes.append, Selection(ratio=ratio))
    fields = text_source(text_field, None).fields
    with connect(cluster, _urls(shards), str(output), intake, fields, notes.append, force) as workers:
        trained = workers.train(trainer)
        return LabelledShards(dict(workers.label(trained)), trained.model, notes)


@plain_options
def predict_shards(
    model: Model,
    shards: Paths,
    *,
    cluster: str,
    output: FilePath,
    text_field: Fields = (),
    lang: str | None = None,
    explain: bool = False,
    keep_tokens: bool = False,
    force: bool = False,
) -> LabelledShards:
    """As pol-predict --cluster."""
    intake, notes = Intake((), source_for(checked_model(model), text_source(None, lang))), list[str]()
    fields = text_source(text_field, None).fields
    with connect(cluster, _urls(shards), str(output), intake, fields, notes.append, force) as workers:
        return LabelledShards(dict(workers.predict(model, explain, keep_tokens)), model, notes)
