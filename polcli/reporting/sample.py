"""A bounded sample of the positive and negative texts."""

from collections import Counter
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from polcli.arrays import Ints
from polcli.evaluation.metrics import CLASSES
from polcli.records.block import Block
from polcli.records.fields import DEFAULT_LANGUAGE, NEGATIVE, POSITIVE
from polcli.records.texts import TextSource
from polcli.text.language import language_codes
from polcli.text.reader import languages_of

SIGNS = {POSITIVE: 1, NEGATIVE: -1}
MOST_TEXTS = 50_000
MOST_CHARACTERS = 10_000_000
LONGEST_TEXT = 20_000


class Sample(NamedTuple):
    texts: list[str]
    signs: Ints
    lang: str


class Sampler:
    """Keeps the texts with the lowest hashes, so copies count once and the input's order doesn't matter."""

    def __init__(self, source: TextSource) -> None:
        self._source = source
        self._kept: dict[bytes, tuple[str, int, str]] = {}
        self._cut_off: bytes | None = None

    def see(self, block: Block, labels: Ints) -> None:
        texts, languages = self._source.texts(block), languages_of(block, self._source)
        for lang, text, label in zip(languages, texts, labels.tolist(), strict=True):
            if (sign := SIGNS.get(CLASSES[label] or "")) and lang in language_codes():
                key = blake2b(f"{sign}{text}".encode(errors="ignore"), digest_size=12).digest()
                if self._cut_off is None or key < self._cut_off:
                    row = text[:LONGEST_TEXT], sign, lang
                    self._kept[key] = max(row, self._kept.get(key, row))
        if len(self._kept) > 2 * MOST_TEXTS or sum(len(row[0]) for row in self._kept.values()) > 2 * MOST_CHARACTERS:
            self._trim()

    def _trim(self) -> None:
        keys = sorted(self._kept)
        fit = int((np.cumsum([len(self._kept[key][0]) for key in keys[:MOST_TEXTS]]) <= MOST_CHARACTERS).sum())
        if fit < len(keys):
            self._cut_off = keys[fit]
        self._kept = {key: self._kept[key] for key in keys[:fit]}

    def samples(self) -> list[Sample]:
        """One for each language, the commonest first."""
        self._trim()
        languages = Counter(sorted(row[2] for row in self._kept.values()))
        return [self._sample(lang) for lang, _ in languages.most_common()] or [self._sample(DEFAULT_LANGUAGE)]

    def _sample(self, lang: str) -> Sample:
        rows = [row for row in self._kept.values() if row[2] == lang]
        return Sample([row[0] for row in rows], np.array([row[1] for row in rows], dtype=np.int8), lang)
