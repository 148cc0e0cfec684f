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
        for record, text, label in zip(block.records, self._source.texts(block), labels.tolist(), strict=True):
            if sign := SIGNS.get(CLASSES[label] or ""):
                key = blake2b(f"{sign}{text}".encode(errors="ignore"), digest_size=12).digest()
                if self._cut_off is None or key < self._cut_off:
                    row = text[:LONGEST_TEXT], sign, self._source.lang_of(record)
                    self._kept[key] = max(row, self._kept.get(key, row))
        if len(self._kept) > 2 * MOST_TEXTS or sum(len(row[0]) for row in self._kept.values()) > 2 * MOST_CHARACTERS:
            self._trim()

    def _trim(self) -> None:
        keys = sorted(self._kept)
        fit = int((np.cumsum([len(self._kept[key][0]) for key in keys[:MOST_TEXTS]]) <= MOST_CHARACTERS).sum())
        if fit < len(keys):
            self._cut_off = keys[fit]
        self._kept = {key: self._kept[key] for key in keys[:fit]}

    def sample(self) -> Sample:
        """The texts of the commonest language."""
        self._trim()
        languages = Counter(row[2] for row in self._kept.values())
        lang = max(languages, key=languages.__getitem__, default=DEFAULT_LANGUAGE)
        rows = [row for row in self._kept.values() if row[2] == lang]
        return Sample([row[0] for row in rows], np.array([row[1] for row in rows], dtype=np.int8), lang)
