"""Gather the learner's sources from the records of one language."""

from dataclasses import dataclass, replace

import numpy as np

from polcli.arrays import Bools, Ints
from polcli.learn.boilerplate import find_shared_text
from polcli.learn.corpus import OneLanguage
from polcli.learn.crossfit import Sources, VerdictRows
from polcli.learn.ngrams import Design
from polcli.learn.pool import Pool, build_pool
from polcli.learn.sampling import Texts, pool_places, within_limits
from polcli.learn.signals import Signals
from polcli.learn.survey import Surveyor
from polcli.records.block import Say, shown
from polcli.scorers.compose import compose
from polcli.scorers.hits import Hits
from polcli.scorers.rules import Lexicons
from polcli.text.language import language
from polcli.text.shared import SharedText
from polcli.weighing.verdicts import Verdicts

# The texts that are read a second time, for their verdicts and for the text that they share.
MOST_STUDIED_TEXTS = 5000
MOST_STUDIED_TOKENS = 300_000
MOST_TOPIC_TEXTS = 12_000
MOST_TOPIC_TOKENS = 500_000


@dataclass
class Gathered:
    shared: SharedText
    signals: Signals  # of all the records of the language
    texts: Texts
    sample: Ints  # the places of the pool's records
    pool: Pool
    opinions: int  # how many of its texts have a score or a label
    is_word: Bools  # the features that make a text known
    sources: Sources
    topic_texts: list[str]  # a sample to find the topics in, should anyone ask for them


def gather(signals: Signals, collection: OneLanguage, surveyor: Surveyor, say: Say) -> Gathered:
    settings, lang = surveyor.settings, collection.lang
    texts, pooled, sample, studied = _samples(signals, settings.seed)
    hits = surveyor.hits(surveyor.batch(collection.block(studied), lang))
    shared, example = find_shared_text(hits)
    if example:
        say(f"left out text that many reviews share, such as {shown(example)}")
        surveyor = replace(surveyor, shared=shared)
        signals = signals.with_measures(collection.survey_again(surveyor))
        texts, pooled, sample, studied = _samples(signals, settings.seed)
        hits = surveyor.hits(surveyor.batch(collection.block(studied), lang))
    pool = build_pool(collection.digests(sample), language(lang), settings.features, surveyor.grams(lang))
    own = pooled.at(sample)
    design = Design(pool.matrix, own.folds(settings))

    is_scored = own.tally.has_hits | ~np.isnan(own.teacher) | (False if own.scores is None else own.scores != 0)
    is_scored &= own.sizes > 0
    has_opinion = is_scored | (False if own.labels is None else np.abs(own.labels) > 0)
    # A word that never stands beside an opinion, as in another script, tells nothing.
    is_word = pool.words_of(has_opinion)
    known = pool.holding(is_word) | is_scored
    verdicts = _verdict_rows(hits, surveyor.lexicons, pool, design.folds[np.searchsorted(sample, studied)])
    sources = Sources(own, design, known, texts.copies_at(sample), verdicts)
    for_topics = within_limits(texts.shuffled, signals.sizes, MOST_TOPIC_TEXTS, MOST_TOPIC_TOKENS)
    topic_texts = surveyor.source.texts(collection.block(for_topics))
    return Gathered(shared, pooled, texts, sample, pool, int(has_opinion.sum()), is_word, sources, topic_texts)


def _samples(signals: Signals, seed: int) -> tuple[Texts, Signals, Ints, Ints]:
    """The texts; their pooled signals; the places of those that are learned from; and of the fewer that are studied."""
    texts = Texts(signals, seed)
    pooled = texts.pooled(signals)
    is_dear = ~np.isnan(pooled.teacher) | (False if pooled.labels is None else ~np.isnan(pooled.labels))
    sample = pool_places(texts.shuffled, signals.sizes, is_dear)
    order = texts.shuffled[np.isin(texts.shuffled, sample)]
    return texts, pooled, sample, within_limits(order, signals.sizes, MOST_STUDIED_TEXTS, MOST_STUDIED_TOKENS)


def _verdict_rows(hits: Hits, lexicons: Lexicons, pool: Pool, folds: Ints) -> VerdictRows:
    """A lexicon that replaces ours may hold no verdicts, and then needs them most, so ours are used."""
    lang = hits.batch.vocabulary.language.code
    if lexicons.replacing:
        hits = compose(hits.batch, Lexicons().matcher(lang))
    found = Verdicts.of(hits, lexicons.matcher(lang))
    return VerdictRows(found.signs, found.tally, pool.rows_for(found.rest)[found.documents], folds[found.documents])
