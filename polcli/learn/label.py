"""The whole job: score, then train, in one pass over the text."""

from collections.abc import Iterable

from polcli.learn.corpus import Corpus
from polcli.learn.train import Trained, Trainer
from polcli.records.block import Block, Say
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons
from polcli.settings import Labelling, PageRank, Selection, Training
from polcli.text.intake import Intake


class Bootstrap:
    """Made before the input is read, so that a bad call fails at once."""

    def __init__(
        self,
        source: TextSource,
        lexicons: Lexicons,
        training: Training,
        selection: Selection,
        settings: Labelling,
        say: Say,
    ) -> None:
        self._lexicons, self._settings, self._say = lexicons, settings, say
        # With a dictionary, a replacing lexicon is English, and the reviews are not.
        prior = Lexicons() if settings.dictionary and lexicons.replacing else lexicons
        self.trainer = Trainer(source, prior, training, say, selection)

    def run(self, intake: Intake, corpus: Corpus) -> Trained:
        signals = self.trainer.read(intake, corpus, scores=not self._settings.dictionary, rescore=self._rescored)
        return self.trainer.learn_and_score(signals, corpus)

    def _rescored(self, blocks: Iterable[Block]) -> Iterable[Block]:
        source, settings = self.trainer.surveyor.source, self._settings
        if settings.dictionary:
            from polcli.scorers.graph.ppr import ppr

            blocks = ppr(blocks, source, self._lexicons, PageRank(dictionary=settings.dictionary), self._say)
        if teaching := settings.teaching:
            from polcli.scorers.teacher.teach import load_teacher, teach

            blocks = teach(blocks, source, load_teacher(teaching), teaching.budget, self._say)
        return blocks
