"""Add aspects to a whole input: as it arrives, with a saved model, or else after learning from all of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from polcli.errors import UsageError
from polcli.learn.finders import Finders
from polcli.learn.model import Model
from polcli.learn.predict import source_for
from polcli.lexicon.topics import read_topics
from polcli.records.block import Block, Say
from polcli.records.fields import DEFAULT_LANGUAGE
from polcli.records.spool import Packed, Spool
from polcli.records.workers import ordered_map
from polcli.scorers.rules import Lexicons
from polcli.settings import Training
from polcli.text.intake import Intake
from polcli.text.language import language


@contextmanager
def studied(intake: Intake, lexicons: Lexicons, seeds: Path | None) -> Iterator[tuple[Finders | None, Spool]]:
    """Learn from a collection as pol-label does. Gives finders, unless it is empty, and its records as they were."""
    from polcli.learn.corpus import Corpus  # SciPy is slow to import, and a saved model needs none
    from polcli.learn.train import Trainer

    if seeds:
        read_topics(seeds, language(intake.source.lang or DEFAULT_LANGUAGE))  # so that a bad file fails at once
    trainer = Trainer(intake.source, lexicons, Training(), lambda note: None)
    with Corpus() as corpus:
        signals = trainer.read_text_alone(intake, corpus)
        finders = Finders.of_model(trainer.learn(signals, corpus).model, seeds) if signals else None
        yield finders, corpus.records


@dataclass
class AspectRun:
    intake: Intake
    model: Model | None
    lexicons: Lexicons
    seeds: Path | None
    terms: str | None
    say: Say

    def __post_init__(self) -> None:
        if self.model is None:
            return
        if self.lexicons.replacing or self.lexicons.adding:
            raise UsageError("a model has its own lexicon. Give that option when you make it.")
        if not any(own.topics for own in self.model.submodels.values()):
            self.say("this model holds no topics, so the shipped ones are used; pol-label makes one that does")
        self.intake.source = source_for(self.model, self.intake.source)

    def map[Result](self, work: Callable[[Block], Result]) -> Iterator[Result]:
        """The result for each block, once it has its aspects. With several jobs, `work` runs in other processes."""

        def done(finders: Finders, block: Block) -> Result:
            finders.write(block, self.intake.source, self.terms)
            return work(block)

        if self.model:
            saved = Finders.of_model(self.model, self.seeds)
            yield from self.intake.map(lambda block: done(saved, block))
            return
        with studied(self.intake, self.lexicons, self.seeds) as (finders, spool):
            if finders:
                yield from ordered_map(lambda piece: done(finders, piece[1].block()), spool.packed(), self.intake.jobs)

    def blocks(self) -> Iterator[Block]:
        return self.map(lambda block: block) if self.intake.jobs == 1 else map(Packed.block, self.map(Packed.of))
