"""Find the aspects of records with a model: its rules, its n-grams and its topics."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from polcli.arrays import Ints, end_to_end, totals
from polcli.hashing import MISSING, combine
from polcli.learn.submodel import Prior, Submodel
from polcli.lexicon.topics import Term
from polcli.mining.given import NO_PLACE, Given
from polcli.mining.mentions import DECIMALS, Mentions, mentions_of
from polcli.mining.nearby import NGrams
from polcli.mining.output import Found, write_aspects
from polcli.mining.reading import Reading, local_rules
from polcli.mining.seeds import with_seeds
from polcli.mining.targets import Targets
from polcli.mining.topics import Topics, Trades
from polcli.mining.trades import listed_topics
from polcli.records.block import Block
from polcli.records.fields import UNKNOWN_LANGUAGE
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.hits import Hits
from polcli.scorers.rules import Lexicons
from polcli.text.tokenizer import Tokenizers
from polcli.text.vocabulary import BREAK


@dataclass
class AspectFinder:
    """For one language."""

    prior: Prior
    topics: Topics
    model: Submodel | None = None  # for its n-grams, and the text that its collection shared
    tokenizers: Tokenizers = field(default_factory=Tokenizers)

    @classmethod
    def of_rules(cls, lexicons: Lexicons, lang: str, sample: list[str]) -> Self:
        """With the shipped topics, and nothing learned."""
        topics = listed_topics(lexicons.tokenizers[lang].from_texts(sample))[0]
        return cls(Prior(lexicons.matcher(lang), 0, 0), topics, None, lexicons.tokenizers)

    @classmethod
    def of_model(cls, model: Submodel, like: Trades | None = None) -> Self:
        """The papers' models hold no rules, and their weights have another scale."""
        prior = model.prior or Prior(Lexicons().matcher(model.lang), 0, 0)
        no_texts = model.tokenizers[model.lang].from_texts([])
        topics = model.topics.get() if model.topics else listed_topics(no_texts, like)[0]
        return cls(prior, topics, model.prior and model, model.tokenizers)

    def with_seeds(self, seeds: list[Term], renamed: dict[str, str]) -> Self:
        """`renamed` has the topics that the seeds have claimed in other languages."""
        topics = with_seeds(self.topics, seeds, self.tokenizers[self.topics.lang], self.prior.matcher)
        return replace(self, topics=replace(topics, renamed=topics.renamed | renamed))

    def hits(self, texts: list[str]) -> Hits:
        batch = self.tokenizers[self.topics.lang].from_texts(texts)
        batch = self.model.shared.removed_from(batch) if self.model else batch
        return compose(batch, self.prior.matcher, local_rules(self.prior.rules))

    def ngrams(self, reading: Reading) -> NGrams | None:
        model, batch = self.model, reading.batch
        if model is None or not model.has_learned:
            return None
        words, type_features = model.words(batch)

        def features_at(positions: Ints) -> tuple[Ints, Ints]:
            types, following = batch.tokens.take(positions), batch.tokens.take(positions + 1, mode="clip")
            pairs = model.features.find(combine(words.hashes.take(types), words.hashes.take(following)))
            return np.where(types == BREAK, MISSING, type_features.take(types)), pairs

        return NGrams(features_at, model.idf, model.relative_weights)

    def read(self, texts: list[str]) -> tuple[Reading, Mentions]:
        reading = Reading(self.hits(texts), self.topics)
        return reading, mentions_of(reading, self.ngrams(reading))

    def write(self, block: Block, source: TextSource, terms: str | None = None) -> None:
        """Add pol_aspects to each record."""
        if terms:
            given = Given.of(block, source, terms)
            (targets, documents, scores), places = self.read_given(source.texts(block), given)[1], given[1:]
        else:
            reading, (targets, documents, scores) = self.read(source.texts(block))
            places = reading.batch.written(targets.start, targets.end)
        scores = scores if self.topics.lang != UNKNOWN_LANGUAGE else np.zeros(len(scores))
        found = Found(documents, *places, targets.topic, scores, targets.is_implicit)
        write_aspects(block, source, found, self.topics.names)

    def read_given(self, texts: list[str], given: Given) -> tuple[Reading, Mentions]:
        """A mention for each. One that covers no word is neutral, and one with no place stands for its whole text."""
        hits = self.hits(texts)
        starts, ends = given.tokens(hits.batch)
        has_words = starts < ends
        reading = Reading(hits, self.topics, (starts[has_words], ends[has_words]))
        mentions = mentions_of(reading, self.ngrams(reading))
        targets, _, scores = mentions.at(~mentions.targets.is_implicit)
        own = np.where(has_words, np.searchsorted(targets.end, starts, side="right"), len(scores))
        whole = totals(hits.documents, hits.weights, len(texts)).round(DECIMALS) + 0.0
        scores = np.where(given.starts == NO_PLACE, whole[given.documents], end_to_end(scores, 0)[own])
        padded = Targets._make(end_to_end(column, column.dtype.type(0)) for column in targets)
        padded.said[-1] = -1
        return reading, Mentions(padded.at(own), given.documents, scores)
