"""Learn from reviews, and label them."""

from collections.abc import Callable
from dataclasses import dataclass, field

from polcli.api.arguments import plain_options
from polcli.api.call import Call, Fields, Records, Reviews
from polcli.learn.corpus import Corpus
from polcli.learn.label import Bootstrap
from polcli.learn.model import Model
from polcli.learn.train import Trained, Trainer
from polcli.scorers.rules import Lexicons
from polcli.settings import FeatureSet, FilePath, Labelling, Method, Paths, Selection, Training, optional_path
from polcli.text.intake import Intake
from polcli.text.language_counts import language_notes


@dataclass
class Labelled:
    records: Records = field(repr=False)
    model: Model = field(repr=False)
    notes: list[str]  # what the command would say in its summary line


@plain_options
def label(
    reviews: Reviews,
    *,
    text_field: Fields = (),
    lang: str | None = None,
    ratio: FilePath | float = "auto",
    verdicts: Paths | None = None,
    labels: str | None = None,
    gold_range: str | None = None,
    three_way: bool = False,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    dictionary: FilePath | None = None,
    teacher: FilePath | None = None,
    budget: int | None = None,
    seed: int = 0,
) -> Labelled:
    """The whole job, as pol-label does it."""
    labelling = Labelling(optional_path(dictionary, "--dictionary"), teacher, budget)
    training = Training(labels=labels, gold_range=gold_range, three_way=three_way, seed=seed, verdicts=verdicts)
    settings = training, Selection(ratio=ratio), labelling
    call, notes = Call(reviews, text_field, lang), list[str]()
    bootstrap = Bootstrap(call.intake.source, Lexicons(lexicon, add_lexicon), *settings, notes.append)
    return _labelled(call, bootstrap.run, notes)


@plain_options
def train(
    records: Reviews,
    *,
    method: str = Method.CROSSFIT,
    features: str = FeatureSet.BIGRAMS,
    verdicts: Paths | None = None,
    labels: str | None = None,
    gold_range: str | None = None,
    folds: int | None = None,
    three_way: bool = False,
    keep_tokens: bool = False,
    lexicon: Paths = (),
    add_lexicon: Paths = (),
    seed: int = 0,
    text_field: Fields = (),
    lang: str | None = None,
) -> Labelled:
    """Learn from the selected records, then label every record, as pol-train does."""
    settings = Training(method, features, labels, gold_range, folds, three_way, seed, keep_tokens, verdicts)
    call, notes = Call(records, text_field, lang), list[str]()
    trainer = Trainer(call.intake.source, Lexicons(lexicon, add_lexicon), settings, notes.append)
    return _labelled(call, trainer.train, notes)


def _labelled(call: Call, run: Callable[[Intake, Corpus], Trained], notes: list[str]) -> Labelled:
    with Corpus() as corpus:
        trained = run(call.intake, corpus)
        records = call.results(map(trained.labelled, corpus.records.packed()))
    return Labelled(records, trained.model, language_notes(call.intake.check.languages) + notes)
