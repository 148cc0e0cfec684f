"""Learn one language of a collection."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.learn.corpus import OneLanguage
from polcli.learn.crossfit import crossfit, scorer_alone
from polcli.learn.fit import Fit
from polcli.learn.gather import gather
from polcli.learn.pool import Pool
from polcli.learn.signals import Signals
from polcli.learn.submodel import Prior, Submodel
from polcli.learn.survey import Surveyor
from polcli.mining.topics import LazyTopics, Topics
from polcli.records.block import Say
from polcli.scorers.compose import compose
from polcli.scorers.rules import Lexicons
from polcli.settings import Selection, Training
from polcli.text.shared import SharedText
from polcli.text.tokenizer import Tokenizers
from polcli.weighing.constants import constants_for
from polcli.weighing.labels import has_both_classes
from polcli.weighing.teacher import Teaching

FEWEST_TO_LEARN_FROM = 50


@dataclass
class Lesson:
    places: Ints  # of the language's records in the collection
    model: Submodel
    own_model: Submodel  # for the rest of this collection, whose share of positives it may count on
    scores: Floats  # for each of those; NaN for those outside the sample, which the model must read
    signals: Signals
    texts: int  # how many distinct ones it learned from, or else how many had a score
    teaching: Teaching = field(default_factory=Teaching)


def by_rules(signals: Signals, records: OneLanguage, lexicons: Lexicons) -> Lesson:
    """For a language with too few records: the labels are the scorer's."""
    model = Submodel.of_rules(records.lang, lexicons.matcher(records.lang))
    scores = scorer_alone(signals, 0, constants_for(records.lang)).scores
    return Lesson(records.places, model, model, scores, signals, len(signals.sizes))


def by_selection(signals: Signals, records: OneLanguage, surveyor: Surveyor, selection: Selection, say: Say) -> Lesson:
    from polcli.learn.selected import fit_on_selection  # scikit-learn is slow to import

    sample, pool, fit = fit_on_selection(signals, records, surveyor, selection, say)
    model = _submodel(records.lang, pool, fit, pool.is_word, surveyor.settings)
    return Lesson(records.places, model, model, _spread(fit.scores, sample, len(signals.sizes)), signals, len(sample))


def by_crossfit(signals: Signals, records: OneLanguage, surveyor: Surveyor, say: Say) -> Lesson:
    lang, found = records.lang, gather(signals, records, surveyor, say)
    signals, sources, pool, is_word = found.signals, found.sources, found.pool, found.is_word
    learns = (found.opinions >= FEWEST_TO_LEARN_FROM or has_both_classes(signals.labels)) and bool(is_word.any())
    constants = constants_for(lang)
    fit = crossfit(sources, constants) if learns else scorer_alone(sources.signals, len(pool.keys), constants)
    prior = Prior(surveyor.lexicons.matcher(lang), fit.praise, fit.blame)
    topics = LazyTopics(partial(_topics_of, found.topic_texts, lang, prior, found.shared))
    own_model = _submodel(lang, pool, fit, is_word & learns, surveyor.settings)
    own_model = replace(own_model, prior=prior, shared=found.shared, topics=topics)
    # With no rules to fall back on, a restrained model would be unsure of everything.
    is_restrained = learns and fit.praise > 0
    model = own_model.restrained(float((fit.scores[sources.known] > 0).mean())) if is_restrained else own_model
    scores = _spread(fit.scores, found.sample, len(signals.sizes))[found.texts.first_copies]
    texts = int(sources.known.sum()) if learns else found.opinions
    return Lesson(records.places, model, own_model, scores, signals, texts, fit.teaching)


def _submodel(lang: str, pool: Pool, fit: Fit, is_word: Bools, settings: Training) -> Submodel:
    return Submodel(
        lang=lang,
        grams=pool.grams,
        keys=pool.keys,
        names="\n".join(pool.names).encode(),
        idf=pool.idf,
        weights=fit.weights.astype(np.float32),
        is_word=is_word,
        bias=fit.bias,
        trained_on={"method": str(settings.method), "records": len(fit.scores), "seed": settings.seed},
    )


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
