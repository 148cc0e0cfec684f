"""Fit a model on a bounded sample of a collection, then label all of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.errors import InputError
from polcli.learn import crossfit
from polcli.learn.features import Grams
from polcli.learn.fit import Fit
from polcli.learn.model import Model, Prior
from polcli.learn.pool import Pool, build_pool
from polcli.learn.predict import label_block
from polcli.learn.signals import SignalReader, Signals
from polcli.records.block import Block, Say
from polcli.records.spool import Collection, Spool
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons
from polcli.selection.mixture import estimate
from polcli.selection.ratio import Ratio
from polcli.selection.select import choose
from polcli.settings import FeatureSet, Method, Selection, Training
from polcli.text.language import language
from polcli.text.reader import read_batch

FEWEST_TO_LEARN_FROM = 50
FOLDS = 5
MIXED_BAND = (-1.5, 1.0)


@dataclass
class Trained:
    model: Model
    has_learned: bool  # False: the collection was too small, and the model is the rules alone
    scores: Floats  # for each record of the collection; NaN for those outside the sample, which the model must read
    taught: Floats  # what a teacher adds to the model's score, outside the sample

    def label(self, block: Block, places: slice, source: TextSource, keep_tokens: bool = False) -> None:
        label_block(block, self.scores[places], self.model, source, keep_tokens, self.taught[places])


class Trainer:
    """`selection` applies to records that pol-select has not seen."""

    def __init__(
        self, source: TextSource, lexicons: Lexicons, settings: Training, say: Say, selection: Selection = Selection()
    ) -> None:
        self.source = source
        self.lexicons = lexicons
        self.settings = settings
        self._say = say
        self._selection = selection
        self._ratio = Ratio(selection)

    def train(self, blocks: Iterable[Block], spool: Spool) -> Trained:
        reader = SignalReader(self.source, self.settings)
        for block in blocks:
            reader.see(block)
            spool.append(block)
        return self.learn(reader.signals(), spool)

    def learn(self, signals: Signals, collection: Collection) -> Trained:
        if signals.targets is None:
            share = self._ratio.share(signals.scores, collection, self.source, self.lexicons)
            selected = choose(signals.scores, share, self._selection)[0]
            signals = replace(signals, targets=selected, share=share if self._ratio.is_given else None)
        sample = signals.sample(self.settings)
        pool = self._read_pool(collection, sample, signals.lang)
        is_self_trained = self.settings.method == Method.CROSSFIT and not self.settings.labels
        fit, is_word = (self._self_train if is_self_trained else self._fit_targets)(pool, signals.at(sample))
        model = Model(
            lang=signals.lang,
            grams=pool.grams,
            keys=pool.keys,
            names="\n".join(pool.names).encode(),
            idf=pool.idf,
            weights=fit.weights.astype(np.float32),
            is_word=is_word,
            bias=fit.bias,
            prior=Prior(self.lexicons.matcher(signals.lang), fit.praise, fit.blame) if fit.praise else None,
            mixed_band=MIXED_BAND if self.settings.three_way else None,
            text_fields=signals.text_fields,
            trained_on={"method": self.settings.method.value, "records": len(sample), "seed": self.settings.seed},
        )
        scores = np.full(len(signals.scores), np.nan)
        scores[sample] = fit.scores
        return Trained(model, bool(is_word.any()), scores, fit.teaching.evidence(signals.teacher))

    def _read_pool(self, collection: Collection, sample: Ints, lang: str) -> Pool:
        method, features = self.settings.method, self.settings.features
        grams = Grams(
            stems=method != Method.CROSSFIT or language(lang).matches_stems,
            bigrams=features == FeatureSet.BIGRAMS,
            damped=method != Method.SVM,
        )
        matcher = self.lexicons.matcher(lang) if method == Method.CROSSFIT or features == FeatureSet.LEXICON else None
        batches = (read_batch(block, self.source, lang) for _, block in collection.sample(sample))
        return build_pool(batches, language(lang), features, grams, matcher)

    def _folds(self, pool: Pool) -> Ints:
        return pool.folds(self.settings.folds or FOLDS, self.settings.seed)

    def _self_train(self, pool: Pool, signals: Signals) -> tuple[Fit, Bools]:
        """The fit, and the words that it knows."""
        scores = signals.scores
        scored = len(np.unique(pool.text_hashes[scores != 0]))
        if scored < FEWEST_TO_LEARN_FROM or not pool.is_word.any():
            counts = f"{scored} scored, not counting copies; {FEWEST_TO_LEARN_FROM} needed"
            self._say(f"too few reviews to learn from ({counts}), so the labels are the scorer's, whatever the ratio")
            return crossfit.rules_alone(pool, scores), np.zeros(len(pool.keys), dtype=bool)
        is_teachers = np.array_equal(scores, np.nan_to_num(signals.teacher))  # which crossfit adds by itself
        guess = estimate(pool.tally, scores, signals.share, counts_scorer=not is_teachers)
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
            fit = crossfit.train_on_labels(pool, targets, self._folds(pool))
            known |= pool.tally.has_hits
        else:
            from polcli.learn import classifiers  # scikit-learn is slow to import

            learner = classifiers.svm if settings.method == Method.SVM else classifiers.maxent
            out_of_fold = bool(settings.folds or settings.labels)
            fit = classifiers.fit_classifier(
                learner, pool.matrix, targets, self._folds(pool), out_of_fold, settings.seed
            )
        self._say(f"trained {settings.method} on {np.count_nonzero(targets):,} records and {len(pool.keys):,} features")
        return fit._replace(scores=fit.scores * known), pool.is_word
