"""Fit a model on a bounded sample of a collection, then label all of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.errors import InputError
from polcli.learn import crossfit
from polcli.learn.corpus import Collection, Corpus
from polcli.learn.fit import Fit
from polcli.learn.model import Model, Prior
from polcli.learn.pool import Pool, build_pool
from polcli.learn.predict import write_predictions
from polcli.learn.signals import SignalReader, Signals
from polcli.learn.survey import Surveyor
from polcli.records.block import Block, Say
from polcli.records.spool import Packed
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons
from polcli.selection.mixture import Mixture
from polcli.selection.ratio import Ratio, fitted_places
from polcli.selection.select import choose
from polcli.settings import Method, Selection, Training
from polcli.text.intake import Intake
from polcli.text.language import language

FEWEST_TO_LEARN_FROM = 50
FOLDS = 5
MIXED_BAND = (-1.5, 1.0)


@dataclass
class Trained:
    model: Model
    has_learned: bool  # False: the collection was too small, and the model is the rules alone
    scores: Floats  # for each record of the collection; NaN for those outside the sample, which the model must read
    taught: Floats  # what a teacher adds to the model's score, outside the sample
    keeps_tokens: bool

    def labelled(self, piece: tuple[slice, Packed]) -> Block:
        """A block of the corpus, with its scores."""
        block = piece[1].block()
        write_predictions(block, self.scores[piece[0]], self.model, self.keeps_tokens)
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

    def train(
        self,
        intake: Intake,
        corpus: Corpus,
        *,
        scores: bool = False,
        rescore: Callable[[Iterable[Block]], Iterable[Block]] = iter,
    ) -> Trained:
        """Fill the corpus, and score all of it. With `scores` the rules are the scorer; `rescore` may add another."""
        reader = SignalReader(self.surveyor.source, self.settings)

        def surveyed() -> Iterator[Block]:
            for block, survey in intake.with_results(lambda block: self.surveyor.survey(block, scores=scores)):
                reader.see_survey(survey)
                corpus.add_digests(survey.digests)
                yield block

        for block in rescore(surveyed()):
            reader.see(block)
            corpus.records.append(block)
        signals = reader.signals()
        trained = self.learn(signals, corpus)
        for places, digest in corpus.digests(np.flatnonzero(np.isnan(trained.scores)), signals.lang):
            trained.scores[places] = (
                trained.model.score(digest.words, signals.tally.at(places)) + trained.taught[places]
            )
        return trained

    def learn(self, signals: Signals, collection: Collection) -> Trained:
        mixture = None
        if signals.targets is None:
            share = given = self._ratio.given_share(signals.scores)
            if share is None:
                mixture = _fit_mixture(signals, None)
                share = mixture.share
            signals = replace(signals, targets=choose(signals.scores, share, self._selection)[0], share=given)
        sample, lang = signals.sample(self.settings), signals.lang
        digests = (digest for _, digest in collection.digests(sample, lang))
        pool = build_pool(digests, language(lang), self.settings.features, self.surveyor.grams(lang))
        if self.settings.method == Method.CROSSFIT and not self.settings.labels:
            fit, is_word = self._self_train(pool, signals.at(sample), mixture or _fit_mixture(signals, signals.share))
        else:
            fit, is_word = self._fit_targets(pool, signals.at(sample))
        model = Model(
            lang=lang,
            grams=pool.grams,
            keys=pool.keys,
            names="\n".join(pool.names).encode(),
            idf=pool.idf,
            weights=fit.weights.astype(np.float32),
            is_word=is_word,
            bias=fit.bias,
            prior=Prior(self.surveyor.lexicons.matcher(lang), fit.praise, fit.blame) if fit.praise else None,
            mixed_band=MIXED_BAND if self.settings.three_way else None,
            text_fields=signals.text_fields,
            trained_on={"method": str(self.settings.method), "records": len(sample), "seed": self.settings.seed},
        )
        scores = np.full(len(signals.scores), np.nan)
        scores[sample] = fit.scores
        return Trained(
            model, bool(is_word.any()), scores, fit.teaching.evidence(signals.teacher), self.settings.keep_tokens
        )

    def _folds(self, pool: Pool) -> Ints:
        return pool.folds(self.settings.folds or FOLDS, self.settings.seed)

    def _self_train(self, pool: Pool, signals: Signals, mixture: Mixture) -> tuple[Fit, Bools]:
        """The fit, and the words that it knows."""
        scores = signals.scores
        scored = len(np.unique(pool.text_hashes[scores != 0]))
        if scored < FEWEST_TO_LEARN_FROM or not pool.is_word.any():
            counts = f"{scored} scored, not counting copies; {FEWEST_TO_LEARN_FROM} needed"
            self._say(f"too few reviews to learn from ({counts}), so the labels are the scorer's, whatever the ratio")
            return crossfit.rules_alone(pool, signals), np.zeros(len(pool.keys), dtype=bool)
        is_teachers = np.array_equal(scores, np.nan_to_num(signals.teacher))  # which crossfit adds by itself
        guess = mixture.estimate(signals.tally, scores, counts_scorer=not is_teachers)
        # A word that never stands beside an opinion, as in another script, tells nothing.
        is_word = pool.words_of(guess.evidence != 0)
        known = pool.holding(is_word) | (guess.evidence != 0) | (scores != 0)
        fit, share = crossfit.self_train(pool, guess, signals, known, self._folds(pool))
        how = "estimated" if signals.share is None else "given"
        self._say(f"learned from {known.sum():,}; {how} share of positives {share:.1%}")
        return fit, is_word

    def _fit_targets(self, pool: Pool, signals: Signals) -> tuple[Fit, Bools]:
        settings, targets = self.settings, signals.target_signs
        if not (targets > 0).any() or not (targets < 0).any() or not pool.is_word.any():
            raise InputError(
                f"the training set has {(targets > 0).sum()} positive and {(targets < 0).sum()} negative records, and "
                f"{pool.is_word.sum()} words; {settings.method} needs some of each. Give more, or use pol-label."
            )
        known = pool.holding(pool.is_word)
        if settings.method == Method.CROSSFIT:
            fit = crossfit.train_on_labels(pool, signals, self._folds(pool))
            known |= signals.tally.has_hits
        else:
            from polcli.learn import classifiers  # scikit-learn is slow to import

            learner = classifiers.svm if settings.method == Method.SVM else classifiers.maxent
            out_of_fold = bool(settings.folds or settings.labels)
            fit = classifiers.fit_classifier(
                learner, pool.matrix, targets, self._folds(pool), out_of_fold, settings.seed
            )
        self._say(f"trained {settings.method} on {np.count_nonzero(targets):,} records and {len(pool.keys):,} features")
        return fit._replace(scores=fit.scores * known), pool.is_word


def _fit_mixture(signals: Signals, share: float | None) -> Mixture:
    places = fitted_places(len(signals.scores))
    return Mixture(signals.tally.at(places), signals.scores[places], share)
