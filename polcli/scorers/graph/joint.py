"""The joint graph of terms and documents, and its seeds."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from polcli.arrays import Floats, Growing, Hashes, Ints
from polcli.hashing import MISSING
from polcli.lexicon.matcher import Matcher
from polcli.scorers.compose import NEGATED_BLAME, NEGATED_PRAISE, compose
from polcli.scorers.graph.documents import extended_links, published_links
from polcli.scorers.graph.links import Links, find_links
from polcli.scorers.graph.pagerank import pagerank
from polcli.scorers.graph.runs import Runs, count_pair_runs, renumber_pairs, term_weights
from polcli.scorers.graph.terms import Terms, word_keys
from polcli.scorers.hits import Hits
from polcli.settings import PageRank
from polcli.text.batch import Batch
from polcli.text.tagger import Tag
from polcli.text.tokenizer import Tokenizer

AND_WEIGHT = 0.02  # about as much as one use of a word in a review
# The commonest pairs are set phrases, and many of those are opposites: "rich and poor", "good and bad".
AND_COUNT_POWER = 0.25
STRONG_GRADE = 3.0


class Words(NamedTuple):
    """One end of each of some links."""

    keys: Hashes
    grades: Floats


class Ranks(NamedTuple):
    """Each has a column for the positive run and one for the negative."""

    teleport: Floats
    plain_teleport: Floats  # summed over the terms that are not negated
    terms: Floats
    documents: Floats


class JointGraph:
    """Add the documents first: the weight of a translation depends on them."""

    def __init__(self, settings: PageRank) -> None:
        self._settings = settings
        self.terms = Terms(keeps_names=settings.words is not None)
        self._batches: list[Runs] = []
        self._links: list[tuple[Ints, Ints, Floats]] = [(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
        self._teleport = Growing(np.zeros((0, 2)))

    def add_documents(self, batch: Batch, matcher: Matcher) -> Links:
        """Returns the "and" links in them."""
        if self._settings.paper:
            self._batches.append(published_links(batch, self.terms))
            return find_links(batch, matcher.match(batch))
        hits = compose(batch, matcher)
        runs, seeds = extended_links(hits, self.terms)
        self._batches.append(runs)
        self._seed(*seeds)
        return find_links(hits.batch, hits.matches)

    def read_words(self, words: list[str], tokenizer: Tokenizer, matcher: Matcher, tag: Tag | None = None) -> Words:
        """Each word is graded as a text of its own; under any part of speech, unless `tag` is given."""
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        batch = tokenizer.from_tokens(
            [[word] for word in numbers], [None if tag is None else [tag.name]] * len(numbers)
        )
        which = np.array([numbers[word] for word in words], dtype=np.intp)
        positions = batch.document_starts[:-1] + 1
        self.terms.name(batch, positions)
        return Words(word_keys(batch)[positions][which], Hits(batch, matcher, senses=tag is not None).scores()[which])

    def add_word_links(self, first: Words, second: Words, counts: Floats) -> None:
        for negated in self._copies:
            self._link(first, second, negated, counts if self._settings.paper else AND_WEIGHT * counts**AND_COUNT_POWER)

    def add_translations(self, english: Words, foreign: Words) -> None:
        """Together, a word's translations weigh as much as its documents, or they would not sway a common word."""
        for negated in self._copies:
            terms = self.terms.number(foreign.keys, negated)
            weights = term_weights(self._batches, len(self.terms))[terms] / np.bincount(terms)[terms]
            self._link(english, foreign, negated, np.ones(len(terms)) if self._settings.paper else weights)

    @property
    def _copies(self) -> tuple[bool, ...]:
        """The negated words have a copy of the word graph to themselves."""
        return (False,) if self._settings.paper else (False, True)

    def _link(self, first: Words, second: Words, negated: bool, weights: Floats) -> None:
        ends = self.terms.number(first.keys, negated), self.terms.number(second.keys, negated)
        self._links.append((*ends, weights))
        for terms, grades in zip(ends, (first.grades, second.grades), strict=True):
            factors = np.where(grades > 0, NEGATED_PRAISE, NEGATED_BLAME) if negated else 1
            self._seed(terms, weights * grades * factors / STRONG_GRADE)

    def _seed(self, terms: Ints, signed: Floats) -> None:
        self._teleport.extend(np.zeros((len(self.terms) - len(self._teleport.values), 2)))
        seeds = np.flatnonzero(signed)
        np.add.at(self._teleport.values, (terms[seeds], (signed[seeds] < 0).astype(np.intp)), np.abs(signed[seeds]))

    def _shared_pairs_only(self) -> list[Runs]:
        """A pair of words in one document leads nowhere. The others are numbered after the rest of the terms."""
        counts = count_pair_runs(self._batches, self.terms.forget_pairs())
        shared = np.flatnonzero(counts > 1)
        numbers = np.full(len(counts), MISSING, dtype=np.int32)
        # The commonest come first, so that they stay in the processor's cache together.
        numbers[shared[np.argsort(-counts[shared], kind="stable")]] = len(self.terms) + np.arange(len(shared))
        return [renumber_pairs(runs, numbers) for runs in self._batches]

    def rank(self) -> Ranks:
        settings, count = self._settings, len(self.terms)
        firsts, seconds, weights = map(np.concatenate, zip(*self._links, strict=True))
        self._seed(firsts[:0], weights[:0])
        teleport = self._teleport.values
        if settings.paper:
            teleport = (teleport > 0) / np.maximum(np.count_nonzero(teleport, axis=0), 1)
        links = sparse.csr_array((weights, (firsts, seconds)), shape=(count, count))
        links = (links + links.T).tocsr()
        restarts = pagerank(links, [], teleport, settings.chosen_damping)[0] if settings.two_stage else teleport
        terms, documents = pagerank(links, self._shared_pairs_only(), restarts, settings.chosen_damping)
        return Ranks(teleport, teleport[~self.terms.is_negated].sum(axis=0), terms[:count], documents)
