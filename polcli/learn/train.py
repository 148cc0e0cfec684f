"""Fit a model on a bounded sample of a collection, then label all of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.learn.corpus import Collection, Corpus
from polcli.learn.crossfit import crossfit, scorer_alone
from polcli.learn.fit import Fit
from polcli.learn.gather import gather
from polcli.learn.model import Model, Prior
from polcli.learn.pool import Pool
from polcli.learn.predict import write_predictions
from polcli.learn.signals import SignalReader, Signals
from polcli.learn.survey import Surveyor
from polcli.mining.topics import LazyTopics, Topics
from polcli.records.block import Block, Say
from polcli.records.spool import Packed
from polcli.records.tables.verdict_file import VerdictFiles
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.rules import Lexicons
from polcli.selection.ratio import Ratio
from polcli.settings import Method, Selection, Training
from polcli.text.intake import Intake
from polcli.text.shared import SharedText
from polcli.text.tokenizer import Tokenizers
from polcli.weighing.constants import FITTED, constants_for
from polcli.weighing.estimates import Audit, as_log_odds, unchecked_share
from polcli.weighing.labels import has_both_classes
from polcli.weighing.teacher import Teaching

FEWEST_TO_LEARN_FROM = 50


@dataclass
class Trained:
    model: Model
    own_model: Model  # for the rest of this collection, whose share of positives it may count on
    has_learned: bool  # False: the collection was too small, and the model is the rules alone
    scores: Floats  # for each record of the collection; NaN for those outside the sample, which the model must read
    signals: Signals
    teaching: Teaching
    keeps_tokens: bool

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
            corpus.add_digests(survey.digests)
            yield block

    def train(self, intake: Intake, corpus: Corpus) -> Trained:
        return self.learn_and_score(self.read(intake, corpus), corpus)

    def learn_and_score(self, signals: Signals, corpus: Corpus) -> Trained:
        trained = self.learn(signals, corpus)
        signals = trained.signals
        for places, digest in corpus.digests(np.flatnonzero(np.isnan(trained.scores)), signals.lang):
            scores = trained.own_model.score(digest.words, signals.tally.at(places))
            trained.scores[places] = trained.teaching.added(scores, signals.teacher[places])
        return trained

    def learn(self, signals: Signals, collection: Collection) -> Trained:
        if signals.selected is None:
            signals = replace(signals, share=self._ratio.given_share(signals.ranking))
        if self.settings.method == Method.CROSSFIT:
            return self._crossfit(signals, collection)
        from polcli.learn.selected import fit_on_selection  # scikit-learn is slow to import

        sample, pool, fit = fit_on_selection(signals, collection, self.surveyor, self._selection, self._say)
        model, scores = self._model(signals, pool, fit, pool.is_word), _spread(fit.scores, sample, len(signals.sizes))
        return Trained(model, model, True, scores, signals, fit.teaching, self.settings.keep_tokens)

    def _crossfit(self, signals: Signals, collection: Collection) -> Trained:
        found = gather(signals, collection, self.surveyor, self._say)
        signals, sources, pool, is_word = found.signals, found.sources, found.pool, found.is_word
        constants = constants_for(signals.lang)
        has_learned = (found.opinions >= FEWEST_TO_LEARN_FROM or has_both_classes(signals.labels)) and bool(
            is_word.any()
        )
        if has_learned:
            fit = crossfit(sources, constants)
        else:
            counts = f"{found.opinions} scored, not counting copies; {FEWEST_TO_LEARN_FROM} needed"
            self._say(f"too few reviews to learn from ({counts}), so the labels are the scorer's, whatever the ratio")
            fit = scorer_alone(sources.signals, len(pool.keys), constants)
        prior = Prior(self.surveyor.lexicons.matcher(signals.lang), fit.praise, fit.blame)
        topics = LazyTopics(partial(_topics_of, found.topic_texts, signals.lang, prior, found.shared))
        own_model = self._model(signals, pool, fit, is_word & has_learned)
        own_model = replace(own_model, prior=prior, shared=found.shared, topics=topics)
        # With no rules to fall back on, a restrained model would be unsure of everything.
        is_restrained = has_learned and fit.praise > 0
        model = own_model.restrained(float((fit.scores[sources.known] > 0).mean())) if is_restrained else own_model
        scores = _spread(fit.scores, found.sample, len(signals.sizes))[found.texts.first_copies]
        if has_learned:
            self._say("; ".join([f"learned from {sources.known.sum():,}", *_estimates(scores, signals)]))
        return Trained(model, own_model, has_learned, scores, signals, fit.teaching, self.settings.keep_tokens)

    def _model(self, signals: Signals, pool: Pool, fit: Fit, is_word: Bools) -> Model:
        settings = self.settings
        return Model(
            lang=signals.lang,
            grams=pool.grams,
            keys=pool.keys,
            names="\n".join(pool.names).encode(),
            idf=pool.idf,
            weights=fit.weights.astype(np.float32),
            is_word=is_word,
            bias=fit.bias,
            mixed_band=(-FITTED.mixed_below, FITTED.mixed_above) if settings.three_way else None,
            text_fields=signals.text_fields,
            trained_on={"method": str(settings.method), "records": len(fit.scores), "seed": settings.seed},
        )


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


def _topics_of(texts: list[str], lang: str, prior: Prior, shared: SharedText) -> Topics:
    from polcli.mining.discovery import discover  # a run that saves no model needs none of this
    from polcli.mining.reading import local_rules

    batch = shared.removed_from(Tokenizers()[lang].from_texts(texts))
    return discover(compose(batch, prior.matcher, local_rules(prior.rules)))


def _spread(scores: Floats, places: Ints, count: int) -> Floats:
    """NaN at every other place."""
    result = np.full(count, np.nan)
    result[places] = scores
    return result
