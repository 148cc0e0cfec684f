"""Count the words that "and" joins: they tend to share a polarity."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matches
from polcli.records.block import Block
from polcli.records.fields import UNKNOWN_LANGUAGE
from polcli.scorers.rules import Lexicons
from polcli.text.batch import Batch
from polcli.text.intake import Intake
from polcli.text.reader import by_language, read_batch
from polcli.text.tagger import Tag


class Link(NamedTuple):
    first: str
    second: str


Links = Counter[Link]
WordGraph = defaultdict[str, Links]  # by language


def is_content_word(batch: Batch) -> Bools:
    """For each token type."""
    vocabulary = batch.vocabulary
    stopwords = vocabulary.language.stopwords
    return vocabulary.table(
        is_content_word,
        lambda new: np.array([word.isalpha() and word not in stopwords for word in vocabulary.words[new]]),
    )


def find_links(batch: Batch, matches: Matches) -> Links:
    """Between adjectives; or, in a language with no tagger, between any content words."""
    joiners = matches.of(Role.AND)
    sides = np.column_stack([joiners.start - 1, joiners.end])
    sides = sides[is_content_word(batch)[batch.tokens[sides]].all(axis=1)]
    if batch.is_tagged:
        sides = sides[(batch.tags(sides.ravel()) == Tag.ADJ).reshape(-1, 2).all(axis=1)]
    words = batch.vocabulary.words
    pairs = (sorted((words[left], words[right])) for left, right in batch.tokens[sides].tolist())
    return Counter(Link(*pair) for pair in pairs if pair[0] != pair[1])


def count_links(intake: Intake) -> WordGraph:
    lexicons = Lexicons()

    def links_in(block: Block) -> Iterator[tuple[str, Links]]:
        for code, _, part in by_language(block, intake.source):
            if code == UNKNOWN_LANGUAGE:
                continue
            batch = read_batch(part, intake.source, lexicons.tokenizers[code])
            yield code, find_links(batch, lexicons.matcher(code, frozenset({Role.AND})).match(batch))

    graph = WordGraph(Counter)
    for code, links in chain.from_iterable(intake.map(lambda block: list(links_in(block)))):
        graph[code].update(links)
    return graph
