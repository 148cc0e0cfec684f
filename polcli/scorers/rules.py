"""Score records with a lexicon and rules."""

from pathlib import Path

import numpy as np

from polcli.arrays import Floats
from polcli.lexicon.entries import Lexicon, Role
from polcli.lexicon.formats import load_lexicon
from polcli.lexicon.matcher import Matcher
from polcli.lexicon.shipped import shipped_matcher
from polcli.records.block import Block
from polcli.records.fields import HITS, UNKNOWN_LANGUAGE
from polcli.records.scores import labels_of, rounded, write_evidence, write_scores
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.hits import Hits
from polcli.scorers.levels import roles_of, score_level
from polcli.settings import Level, Paths, Scoring, paths_of
from polcli.text.language import language
from polcli.text.reader import by_language, read_batch
from polcli.text.tokenizer import Tokenizers


class Lexicons:
    """The shipped lexicons with the user's changes, each compiled when first needed; and a run's tokenizers."""

    def __init__(self, replacing: Paths | None = None, adding: Paths | None = None) -> None:
        self.replacing, self.adding = paths_of(replacing, "--lexicon"), paths_of(adding, "--add-lexicon")
        self.tokenizers = Tokenizers()
        self._lexicons: dict[str, Lexicon] = {}
        self._matchers: dict[tuple[str, frozenset[Role]], Matcher] = {}

    def __reduce__(self) -> tuple[type[Lexicons], tuple[list[Path], list[Path]]]:
        """A worker of a cluster reads the files itself."""
        return Lexicons, ([path.absolute() for path in self.replacing], [path.absolute() for path in self.adding])

    def lexicon(self, code: str) -> Lexicon:
        if code not in self._lexicons:
            self._lexicons[code] = load_lexicon(language(code), self.replacing, self.adding)
        return self._lexicons[code]

    def matcher(self, code: str, roles: frozenset[Role] = frozenset(Role)) -> Matcher:
        if not (self.replacing or self.adding):
            return shipped_matcher(code, roles)
        if (code, roles) not in self._matchers:
            self._matchers[code, roles] = Matcher.compile(self.lexicon(code), language(code), roles)
        return self._matchers[code, roles]


def score_block(block: Block, source: TextSource, lexicons: Lexicons, settings: Scoring = Scoring()) -> None:
    level, switches = Level(settings.level), settings.switches
    for code, _, part in by_language(block, source):
        batch = read_batch(part, source, lexicons.tokenizers[code])
        if level == Level.COMPOSE:
            hits = compose(batch, lexicons.matcher(code))
        else:
            hits = score_level(batch, lexicons.matcher(code, roles_of(level, switches)), level, switches)
        write_hits(part, hits, source, settings)


def confidence_of(hits: Hits) -> Floats:
    """That of --compose, with the score's sign."""
    return rounded(hits.scores()) / np.sqrt(np.maximum(hits.batch.word_counts, 1))


def write_hits(block: Block, hits: Hits, source: TextSource, settings: Scoring) -> None:
    scores = rounded(hits.scores())
    labels = labels_of(scores)
    if settings.tie is not None and hits.batch.vocabulary.language.code != UNKNOWN_LANGUAGE:
        for index in np.flatnonzero((scores == 0) & (hits.batch.token_counts > 0)).tolist():
            labels[index] = settings.tie
    per_word = scores / np.maximum(hits.batch.word_counts, 1)
    confidence = confidence_of(hits) if settings.level == Level.COMPOSE else per_word
    write_scores(block, scores, np.abs(confidence), labels, more={HITS: hits.counts().tolist()})
    if settings.explain:
        write_evidence(block, hits.evidence(), source)
