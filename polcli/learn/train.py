"""Read a collection, learn each of its languages on a bounded sample, and label all of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from polcli.arrays import Floats
from polcli.learn.corpus import Collection, Corpus, OneLanguage
from polcli.learn.fit import TooFewError
from polcli.learn.lesson import FEWEST_TO_LEARN_FROM, Lesson, by_crossfit, by_rules, by_selection
from polcli.learn.model import Model
from polcli.learn.predict import write_predictions
from polcli.learn.signals import SignalReader, Signals
from polcli.learn.survey import Surveyor
from polcli.records.block import Block, Say
from polcli.records.fields import UNKNOWN_LANGUAGE
from polcli.records.spool import Packed
from polcli.records.tables.verdict_file import VerdictFiles
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons
from polcli.selection.ratio import Ratio
from polcli.settings import Method, Selection, Training
from polcli.text.intake import Intake
from polcli.text.language_counts import names_of
from polcli.weighing.constants import FITTED
from polcli.weighing.estimates import Audit, as_log_odds, unchecked_share


@dataclass
class Trained:
    model: Model
    own_model: Model  # for the rest of this collection, whose share of positives it may count on
    scores: Floats  # for each record of the collection; NaN for those outside the sample, which the model must read
    lessons: dict[str, Lesson]  # by language
    keeps_tokens: bool

    @property
    def has_learned(self) -> bool:
        """If not, the collection was too small, and the model is the rules alone."""
        return any(own.has_learned for own in self.model.submodels.values())

    def labelled(self, piece: tuple[slice, Packed]) -> Block:
        """A block of the corpus, with its scores."""
        block = piece[1].block()
        write_predictions(block, self.scores[piece[0]], self.own_model, self.keeps_tokens)
        return block


class Trainer:
    """`selection` applies to records that pol-select has not seen."""

    def __init__(
        self, source: TextSource, lexicons: Lexicons, settings: Training, say: Say, selection: Selection = Selection()
    ) -> None:
        self.surveyor = Surveyor(source, lexicons, settings)
        self.settings = settings
        self._say = say
        self._selection = selection
        self._ratio = Ratio(selection)
        self._verdicts = VerdictFiles(settings.verdicts)

    def read(
        self,
        intake: Intake,
        corpus: Corpus,
        *,
        scores: bool = False,
        rescore: Callable[[Iterable[Block]], Iterable[Block]] = iter,
    ) -> Signals:
        """Fill the corpus. With `scores` the rules are the scorer; `rescore` may add another."""
        reader = SignalReader(self.surveyor.source, self.settings)
        blocks = rescore(self._surveyed(intake, corpus, reader, scores))
        for block in self._verdicts.attached(blocks, self.surveyor.source):
            reader.see(block)
            corpus.records.append(block)
        return reader.signals()

    def read_text_alone(self, intake: Intake, corpus: Corpus) -> Signals | None:
        """The rules are the scorer, and the records' own scores are neither read nor changed. None for no records."""
        reader = SignalReader(self.surveyor.source, self.settings)
        for block in self._surveyed(intake, corpus, reader, scores=False):
            reader.see_unscored(block)
            corpus.records.append(block)
        return reader.signals() if len(reader) else None

    def _surveyed(self, intake: Intake, corpus: Corpus, reader: SignalReader, scores: bool) -> Iterator[Block]:
        for block, survey in intake.with_results(lambda block: self.surveyor.survey(block, scores=scores)):
            reader.see_measures(survey.measures)
            corpus.add_digests(survey)
            yield block

    def train(self, intake: Intake, corpus: Corpus) -> Trained:
        return self.learn_and_score(self.read(intake, corpus), corpus)

    def learn_and_score(self, signals: Signals, corpus: Corpus) -> Trained:
        trained = self.learn(signals, corpus)
        for lang, lesson in trained.lessons.items():
            for unseen, digest in corpus.digests(lesson.places[np.isnan(lesson.scores)], lang):
                own = lesson.signals.at(np.searchsorted(lesson.places, unseen))
                scores = lesson.own_model.score(digest.words, own.tally)
                trained.scores[unseen] = lesson.teaching.added(scores, own.teacher)
        return trained

    def learn(self, signals: Signals, collection: Collection) -> Trained:
        if signals.selected is None:
            signals = replace(signals, share=self._ratio.given_share(signals.ranking))
        places = signals.places_by_language()
        languages = [OneLanguage(collection, *each) for each in places.items() if each[0] != UNKNOWN_LANGUAGE]
        lessons = {
            records.lang: self._lesson(replace(signals, share=share), records, records is languages[0], self._say)
            for records, share in zip(languages, self._shares(signals, languages), strict=True)
        }
        # In a language that we don't offer, only a teacher's reading counts.
        scores, sizes = np.nan_to_num(signals.teacher), signals.sizes.copy()
        for lesson in lessons.values():
            scores[lesson.places], sizes[lesson.places] = lesson.scores, lesson.signals.sizes
        self._tell(lessons, _estimates(scores, replace(signals, sizes=sizes)))
        band = (-FITTED.mixed_below, FITTED.mixed_above) if self.settings.three_way else None
        counts = {lang: len(own) for lang, own in places.items()}
        model = Model({lang: lesson.model for lang, lesson in lessons.items()}, counts, band, signals.text_fields)
        own_model = replace(model, submodels={lang: lesson.own_model for lang, lesson in lessons.items()})
        return Trained(model, own_model, scores, lessons, self.settings.keep_tokens)

    def _lesson(self, signals: Signals, records: OneLanguage, is_commonest: bool, say: Say) -> Lesson:
        own = signals.at(records.places)
        if len(records.places) < FEWEST_TO_LEARN_FROM and not is_commonest:
            return by_rules(own, records, self.surveyor.lexicons)
        if self.settings.method == Method.CROSSFIT:
            return by_crossfit(own, records, self.surveyor, say)
        try:
            return by_selection(own, records, self.surveyor, self._selection, say)
        except TooFewError:
            if is_commonest:
                raise
            return by_rules(own, records, self.surveyor.lexicons)

    def _shares(self, signals: Signals, languages: list[OneLanguage]) -> list[float | None]:
        """A given share is the whole collection's. Each language's is what one threshold for them all would give it."""
        if signals.share is None or sum(len(each.places) >= FEWEST_TO_LEARN_FROM for each in languages) < 2:
            return [signals.share] * len(languages)
        unshared = replace(signals, share=None)
        parts = [self._lesson(unshared, each, False, lambda note: None).scores for each in languages]
        # Beyond the sample that was learned from, each score stands for more records.
        known = [part[np.nan_to_num(part) != 0] for part in parts]
        stands_for = [len(part) / (int((~np.isnan(part)).sum()) or 1) for part in parts]
        scores, weights = np.concatenate(known), np.repeat(stands_for, list(map(len, known)))
        if not len(scores):
            return [signals.share] * len(languages)
        threshold = np.quantile(scores, 1 - signals.share, weights=weights, method="inverted_cdf")
        return [float((own > threshold).mean()) if len(own) else None for own in known]

    def _tell(self, lessons: dict[str, Lesson], estimates: list[str]) -> None:
        unlearned = [lang for lang, lesson in lessons.items() if not lesson.model.has_learned]
        if len(unlearned) == len(lessons):
            most = max((lesson.texts for lesson in lessons.values()), default=0)
            where = " in one language" * (len(lessons) > 1)
            counts = f"{most} scored{where}, not counting copies; {FEWEST_TO_LEARN_FROM} needed"
            self._say(f"too few reviews to learn from ({counts}), so the labels are the scorer's, whatever the ratio")
            return
        if unlearned:
            self._say(f"too few to learn from in {names_of(unlearned)}")
        if self.settings.method == Method.CROSSFIT:
            texts = sum(lesson.texts for lesson in lessons.values() if lesson.model.has_learned)
            self._say("; ".join([f"learned from {texts:,}", *estimates]))


def _estimates(scores: Floats, signals: Signals) -> list[str]:
    """For the summary. A score is NaN outside the sample that was learned from."""
    odds = as_log_odds(np.where((signals.sizes > 0) | (scores != 0), scores, np.nan), are_log_odds=True)
    if audit := Audit.of(odds, signals.checks):
        counted = f"{len(audit.drawn.places):,} verdicts give a share of positives of {audit.share(1)}"
        return [f"{counted} and an accuracy of {audit.accuracy()}"]
    signs = np.sign(np.nan_to_num(odds))
    is_said = ~np.isnan(signals.checks.signs)
    signs[signals.checks.places[is_said]] = signals.checks.signs[is_said]
    if not signs.any():
        return []
    share = unchecked_share(np.nan_to_num(odds[signs != 0]), signs[signs != 0] > 0, FITTED.doubt)
    if signals.share is not None:
        return [f"given share of positives {share.value:.1%}"]
    return [f"estimated share of positives {share}"]
