"""The one pass that training makes over the text."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from polcli.arrays import Bools, Ints
from polcli.learn.digest import Digest
from polcli.learn.features import Grams
from polcli.records.block import Block
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.hits import Hits
from polcli.scorers.prior import Tally
from polcli.scorers.rules import Lexicons, write_hits
from polcli.settings import FeatureSet, Method, Scoring, Training
from polcli.text.batch import Batch
from polcli.text.language import language
from polcli.text.reader import by_language, read_batch
from polcli.text.tagger import Tag


class Survey(NamedTuple):
    """Of one block."""

    tally: Tally  # by the rules of each record's own language
    sizes: Ints  # in tokens
    digests: dict[str, Digest]  # by language; empty for a block of several, since a model reads all in one


@dataclass(frozen=True)
class Surveyor:
    source: TextSource
    lexicons: Lexicons
    settings: Training

    def grams(self, lang: str) -> Grams:
        return Grams(
            stems=self.settings.method != Method.CROSSFIT or language(lang).matches_stems,
            bigrams=self.settings.features == FeatureSet.BIGRAMS,
            damped=self.settings.method != Method.SVM,
        )

    def survey(self, block: Block, *, scores: bool = False) -> Survey:
        """With `scores`, it also writes what pol-score would."""
        tally, sizes, digests = np.zeros((len(Tally._fields), len(block))), np.zeros(len(block), dtype=np.int32), {}
        for code, places, part in by_language(block, self.source):
            hits = self._hits(self._batch(part, code))
            tally[:, places], sizes[places] = Tally.of(hits), np.diff(hits.batch.document_starts)
            if scores:
                write_hits(part, hits, self.source, Scoring())
            if part is block:
                digests[code] = Digest.of(hits.batch, self.grams(code), self._eligible(hits.batch, hits))
        return Survey(Tally(*tally), sizes, digests)

    def digest(self, block: Block, lang: str) -> Digest:
        """For a block whose survey is not at hand, or was not in the model's language."""
        batch = self._batch(block, lang)
        return Digest.of(batch, self.grams(lang), self._eligible(batch))

    def _batch(self, block: Block, lang: str) -> Batch:
        return read_batch(block, self.source, self.lexicons.tokenizers[lang])

    def _hits(self, batch: Batch) -> Hits:
        return compose(batch, self.lexicons.matcher(batch.vocabulary.language.code))

    def _eligible(self, batch: Batch, hits: Hits | None = None) -> Bools | None:
        """Only one feature set needs the rules' hits, so they are found here if they are not at hand."""
        if self.settings.features == FeatureSet.ADJ600:
            return np.isin(batch.all_tags(), (Tag.ADJ, Tag.ADV))
        if self.settings.features != FeatureSet.LEXICON:
            return None
        hits = self._hits(batch) if hits is None else hits
        eligible = np.zeros(len(batch.tokens), dtype=bool)
        eligible[hits.spans.start[(hits.spans.end - hits.spans.start == 1) & (hits.grades != 0)]] = True
        return eligible
