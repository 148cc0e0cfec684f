"""Score records with a lexicon and rules."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from polcli.lexicon.entries import Role
from polcli.lexicon.formats import load_lexicon
from polcli.lexicon.matcher import Matcher
from polcli.records.block import Block
from polcli.records.fields import EVIDENCE, HITS
from polcli.records.scores import labels_of, rounded, write_scores
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.levels import roles_of, score_level
from polcli.settings import Level, Polarity, Switches
from polcli.text.language import language
from polcli.text.reader import by_language, read_batch


class Lexicons:
    """The shipped lexicons with the user's changes, each compiled when first needed."""

    def __init__(self, replacing: Sequence[Path] = (), adding: Sequence[Path] = ()) -> None:
        self.paths = tuple(path.absolute() for path in replacing), tuple(path.absolute() for path in adding)
        self.lexicon = cache(lambda code: load_lexicon(language(code), replacing, adding))
        self._matchers: dict[tuple[str, frozenset[Role]], Matcher] = {}

    def matcher(self, code: str, roles: frozenset[Role] = frozenset(Role)) -> Matcher:
        if (code, roles) not in self._matchers:
            self._matchers[code, roles] = Matcher.compile(self.lexicon(code), language(code), roles)
        return self._matchers[code, roles]


def score_block(
    block: Block,
    source: TextSource,
    lexicons: Lexicons,
    level: Level = Level.COMPOSE,
    switches: Switches = Switches(),
    tie: Polarity | None = None,
    explain: bool = False,
) -> None:
    for code, _, part in by_language(block, source):
        batch = read_batch(part, source, code)
        if level == Level.COMPOSE:
            hits = compose(batch, lexicons.matcher(code))
        else:
            hits = score_level(batch, lexicons.matcher(code, roles_of(level, switches)), level, switches)
        scores = rounded(hits.scores())
        labels = labels_of(scores)
        if tie is not None:
            for index in np.flatnonzero((scores == 0) & (batch.token_counts > 0)).tolist():
                labels[index] = tie.value
        words = np.maximum(batch.word_counts, 1)
        write_scores(part, scores, np.abs(scores) / (np.sqrt(words) if level == Level.COMPOSE else words), labels)
        part.write(HITS, hits.counts().tolist())
        if explain:
            part.write(EVIDENCE, hits.evidence())
