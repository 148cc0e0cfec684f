"""The pass that training makes over the text."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from polcli.arrays import Bools, Floats, Hashes, Ints
from polcli.hashing import mix
from polcli.learn.digest import Digest
from polcli.learn.features import Grams
from polcli.records.block import Block
from polcli.records.fields import UNKNOWN_LANGUAGE
from polcli.records.scores import rounded
from polcli.records.texts import TextSource
from polcli.scorers.compose import compose
from polcli.scorers.hits import Hits
from polcli.scorers.prior import Tally
from polcli.scorers.rules import Lexicons, confidence_of, write_hits
from polcli.settings import FeatureSet, Method, Scoring, Training
from polcli.text.batch import Batch
from polcli.text.language import language
from polcli.text.reader import by_language, read_batch
from polcli.text.shared import SharedText
from polcli.text.tagger import Tag


def with_values(hashes: Hashes, values: Floats) -> Hashes:
    return hashes + mix(rounded(values).view(np.uint64))


class Measures(NamedTuple):
    """Of each record, by the rules of its own language."""

    tally: Tally
    sizes: Ints  # in tokens
    text_hashes: Hashes
    scores: Floats  # the rules' signed confidence
    languages: NDArray[np.str_]

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        tallies, *columns = zip(*parts, strict=True)
        return cls(Tally.join(list(tallies)), *map(np.concatenate, columns))


class Survey(NamedTuple):
    """Of one block."""

    measures: Measures
    digests: dict[str, tuple[Ints, Digest]]  # for each language, the places of its records, and their digest


@dataclass(frozen=True)
class Surveyor:
    source: TextSource
    lexicons: Lexicons
    settings: Training
    shared: SharedText = field(default_factory=SharedText)

    def grams(self, lang: str) -> Grams:
        return Grams(
            stems=self.settings.method != Method.CROSSFIT or language(lang).matches_stems,
            bigrams=self.settings.features == FeatureSet.BIGRAMS,
            damped=self.settings.method != Method.SVM,
        )

    def survey(self, block: Block, *, scores: bool = False) -> Survey:
        """With `scores`, it also writes what pol-score would."""
        tally, digests = np.zeros((len(Tally._fields), len(block))), {}
        sizes, hashes, signed = np.zeros(len(block), np.int32), np.zeros(len(block), np.uint64), np.zeros(len(block))
        parts = list(by_language(block, self.source))
        languages = np.empty(len(block), dtype=np.array([code for code, _, _ in parts]).dtype)
        for code, places, part in parts:
            languages[places] = code
            batch = self.batch(part, code)
            hits = self.hits(batch)
            tally[:, places], signed[places] = Tally.of(hits), confidence_of(hits)
            sizes[places], hashes[places] = hits.batch.token_counts, hits.batch.text_hashes()
            if scores:
                write_hits(part, hits, self.source, Scoring())
            if code != UNKNOWN_LANGUAGE:
                digests[code] = places, self._digest(batch, hits if self._digests_hits else None)
        hashes = with_values(hashes, signed)  # the numbers of "1 star" and "5 stars" do matter
        return Survey(Measures(Tally(*tally), sizes, hashes, signed, languages), digests)

    def digest(self, block: Block, lang: str) -> Digest:
        """For a block in one language, whose survey is not at hand."""
        batch = self.batch(block, lang)
        return self._digest(batch, Hits(batch, self.lexicons.matcher(lang)) if self._digests_hits else None)

    def batch(self, block: Block, lang: str) -> Batch:
        return self.shared.removed_from(read_batch(block, self.source, self.lexicons.tokenizers[lang]))

    def hits(self, batch: Batch) -> Hits:
        return compose(batch, self.lexicons.matcher(batch.vocabulary.language.code))

    @property
    def _digests_hits(self) -> bool:
        """The papers' models hold no lexicon, so they can't tell a site's text from the reviewer's."""
        return self.settings.method == Method.CROSSFIT or self.settings.features == FeatureSet.LEXICON

    def _digest(self, batch: Batch, hits: Hits | None) -> Digest:
        batch = hits.batch if hits is not None else batch
        return Digest.of(batch, self.grams(batch.vocabulary.language.code), self._eligible(batch, hits))

    def _eligible(self, batch: Batch, hits: Hits | None) -> Bools | None:
        if self.settings.features == FeatureSet.ADJ600:
            return np.isin(batch.all_tags(), (Tag.ADJ, Tag.ADV))
        if self.settings.features != FeatureSet.LEXICON or hits is None:
            return None
        eligible = np.zeros(len(batch.tokens), dtype=bool)
        eligible[hits.spans.start[(hits.spans.end - hits.spans.start == 1) & (hits.grades != 0)]] = True
        return eligible
