"""Fit a model on a bounded sample of a collection, then label all of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.errors import InputError
from polcli.learn import crossfit
from polcli.learn.features import Grams
from polcli.learn.fit import Fit
from polcli.learn.model import Model, Prior
from polcli.learn.pool import Pool, build_pool
from polcli.learn.predict import write_predictions
from polcli.learn.signals import SignalReader, Signals
from polcli.records.block import Block, Say
from polcli.records.spool import Spool
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons
from polcli.selection.mixture import estimate
from polcli.selection.select import choose
from polcli.settings import FeatureSet, Method, Selection, Training
from polcli.text.language import language
from polcli.text.reader import read_batch

FEWEST_TO_LEARN_FROM = 50
LABELLED_FOLDS = 5
MIXED_BAND = (-1.5, 1.0)


@dataclass
class Trained:
    model: Model
    has_learned: bool  # False: the collection was too small, and the model is the rules alone
    blocks: Iterator[Block]  # every record, labelled; read while the spool is open


def train(
    blocks: Iterable[Block], spool: Spool, source: TextSource, lexicons: Lexicons, settings: Training, say: Say
) -> Trained:
    reader = SignalReader(source, settings)
    for block in blocks:
        reader.see(block)
        spool.append(block)
    if not len(spool):
        raise InputError("the input is empty, so there is nothing to train on. Check the file or the command before.")
    signals = reader.signals()
    sample = signals.sample(settings)
    pool = _read_pool(spool, sample, source, signals.lang, lexicons, settings)
    fit, is_word, has_learned = _fit(pool, signals, sample, settings, say)
    model = Model(
        lang=signals.lang,
        grams=pool.grams,
        keys=pool.keys,
        names="\n".join(pool.names).encode(),
        idf=pool.idf,
        weights=fit.weights.astype(np.float32),
        is_word=is_word,
        bias=fit.bias,
        prior=Prior(lexicons.matcher(signals.lang), fit.praise, fit.blame) if fit.praise or fit.blame else None,
        mixed_band=MIXED_BAND if settings.three_way else None,
        text_fields=signals.text_fields,
        trained_on={"method": settings.method.value, "records": len(sample), "seed": settings.seed},
    )
    scores = np.full(len(spool), np.nan)
    scores[sample] = fit.scores
    return Trained(model, has_learned, _labelled(spool, scores, model, source, settings))


def _read_pool(
    spool: Spool, sample: Ints, source: TextSource, lang: str, lexicons: Lexicons, settings: Training
) -> Pool:
    is_crossfit = settings.method == Method.CROSSFIT
    grams = Grams(
        stems=not is_crossfit or language(lang).matches_stems,
        bigrams=settings.features == FeatureSet.BIGRAMS,
        damped=settings.method != Method.SVM,
    )
    matcher = lexicons.matcher(lang) if is_crossfit or settings.features == FeatureSet.LEXICON else None
    batches = (read_batch(block, source, lang) for _, block in spool.sample(sample))
    return build_pool(batches, language(lang), settings.features, grams, matcher)


def _fit(pool: Pool, signals: Signals, sample: Ints, settings: Training, say: Say) -> tuple[Fit, Bools, bool]:
    """The fit, the words that it knows, and whether there was enough to learn from."""
    scores = signals.scores[sample]
    targets = None if signals.targets is None else signals.targets[sample]
    if settings.method == Method.CROSSFIT and not settings.labels:
        return _self_train(pool, scores, targets, signals.share, settings, say)
    if targets is None:
        targets = choose(scores, estimate(pool.tally, scores).share, Selection(), say)
    if not (targets > 0).any() or not (targets < 0).any() or not len(pool.keys):
        raise InputError(
            f"the training set has {(targets > 0).sum()} positive and {(targets < 0).sum()} negative records, "
            f"and {len(pool.keys)} features; {settings.method} needs some of each. Give more records, or use pol-label."
        )
    is_word = pool.words_of(np.ones(len(pool), dtype=bool))
    known = pool.holding(is_word)
    if settings.method == Method.CROSSFIT:
        fit = crossfit.train_on_labels(pool, targets, pool.folds(settings.folds or crossfit.FOLDS, settings.seed))
        known |= pool.tally.has_hits
    else:
        from polcli.learn import classifiers  # scikit-learn is slow to import

        learner = classifiers.svm if settings.method == Method.SVM else classifiers.maxent
        folds = pool.folds(settings.folds or LABELLED_FOLDS, settings.seed)
        out_of_fold = bool(settings.folds or settings.labels)
        fit = classifiers.fit_classifier(learner, pool.matrix, targets, folds, out_of_fold, settings.seed)
    say(f"trained {settings.method} on {np.count_nonzero(targets):,} records and {len(pool.keys):,} features")
    return fit._replace(scores=fit.scores * known), is_word, True


def _self_train(
    pool: Pool, scores: Floats, selected: Floats | None, share: float | None, settings: Training, say: Say
) -> tuple[Fit, Bools, bool]:
    scored = len(np.unique(pool.text_hashes[scores != 0]))
    if scored < FEWEST_TO_LEARN_FROM or not len(pool.keys):
        say(
            f"too few reviews to learn from ({scored} scored; {FEWEST_TO_LEARN_FROM} needed), so the labels are the scorer's"
        )
        fit = crossfit.rules_alone(pool)
        sizes = np.where(fit.scores * scores > 0, np.abs(fit.scores), 0.5)
        return fit._replace(scores=np.sign(scores) * np.maximum(sizes, 0.01)), np.zeros(len(pool.keys), bool), False
    guess = estimate(pool.tally, scores, share)
    if selected is None or not selected.any():
        selected = choose(scores, guess.share, Selection(), say)
    # A word that never stands beside an opinion, as in another script, tells nothing.
    is_word = pool.words_of(guess.evidence != 0)
    known = pool.holding(is_word) | (guess.evidence != 0)
    folds = pool.folds(settings.folds or crossfit.FOLDS, settings.seed)
    fit = crossfit.self_train(pool, guess, selected, known, folds, keep_share=share is not None)
    say(
        f"learned from {known.sum():,} records; {'estimated' if share is None else 'given'} share of positives {guess.share:.1%}"
    )
    return fit, is_word, True


def _labelled(spool: Spool, scores: Floats, model: Model, source: TextSource, settings: Training) -> Iterator[Block]:
    for places, block in spool:
        own = scores[places]
        if len(unseen := np.flatnonzero(np.isnan(own))):
            own[unseen] = model.read(read_batch(block.subset(unseen.tolist()), source, model.lang)).scores
        write_predictions(block, own, model, settings.keep_tokens)
        yield block
