"""Train one of the papers' learners on the selected records."""

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.learn import classifiers
from polcli.learn.corpus import OneLanguage
from polcli.learn.fit import Fit, TooFewError
from polcli.learn.pool import Pool, build_pool
from polcli.learn.sampling import pool_places
from polcli.learn.signals import Signals
from polcli.learn.survey import Surveyor
from polcli.records.block import Say
from polcli.selection.ratio import estimated_share, fitted_places
from polcli.selection.select import choose
from polcli.settings import Method, Selection
from polcli.text.language import language


def fit_on_selection(
    signals: Signals, collection: OneLanguage, surveyor: Surveyor, selection: Selection, say: Say
) -> tuple[Ints, Pool, Fit]:
    """The places of the records that were fitted on, those records, and the fit."""
    settings, lang, targets = surveyor.settings, collection.lang, _targets(signals, collection, surveyor, selection)
    order = np.random.default_rng(settings.seed % 2**64).permutation(len(targets))
    sample = pool_places(order, signals.sizes, targets != 0, most_favoured=len(targets))
    digests = collection.digests(sample)
    pool, targets = build_pool(digests, language(lang), settings.features, surveyor.grams(lang)), targets[sample]
    if not (targets > 0).any() or not (targets < 0).any() or not pool.is_word.any():
        raise TooFewError(
            f"the training set has {(targets > 0).sum()} positive and {(targets < 0).sum()} negative records, and "
            f"{pool.is_word.sum()} words; {settings.method} needs some of each. Give more, or use pol-label."
        )
    learner = classifiers.svm if settings.method == Method.SVM else classifiers.maxent
    folds, out_of_fold = signals.at(sample).folds(settings), bool(settings.folds or settings.labels)
    fit = classifiers.fit_classifier(learner, pool.matrix, targets, folds, out_of_fold, settings.seed)
    say(f"trained {settings.method} on {np.count_nonzero(targets):,} records and {len(pool.keys):,} features")
    return sample, pool, fit._replace(scores=fit.scores * pool.holding(pool.is_word))


def _targets(signals: Signals, collection: OneLanguage, surveyor: Surveyor, selection: Selection) -> Floats:
    """The labels, and the selection where there are none."""
    labels, selected, share = signals.labels, signals.selected, signals.share
    if labels is not None and not np.isnan(labels).any():
        return labels
    if selected is None:
        if share is None:
            places = fitted_places(len(signals.sizes))
            block = collection.block(places)
            share = estimated_share(signals.ranking[places], block, surveyor.source, surveyor.lexicons)
        selected = choose(signals.ranking, share, selection)[0]
    return selected if labels is None else np.where(np.isnan(labels), selected, labels)
