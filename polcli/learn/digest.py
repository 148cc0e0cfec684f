"""What training keeps of a block's text, so that it need not be read again."""

from typing import IO, NamedTuple, Self

import numpy as np

from polcli.arrays import Bools, Ints, end_to_end, offsets, spans
from polcli.learn.features import Grams, Words
from polcli.text.batch import Batch


class Digest(NamedTuple):
    """It has types of its own, since a vocabulary is neither kept for ever nor shared among processes."""

    words: Words
    names: list[str]  # each type's word or stem
    eligible: Bools  # for each token, whether it may be a feature; empty if the feature set takes any

    @classmethod
    def of(cls, batch: Batch, grams: Grams, eligible: Bools | None = None) -> Self:
        vocabulary = batch.vocabulary
        is_used = np.zeros(len(vocabulary), dtype=bool)
        is_used[batch.tokens] = True
        types = np.flatnonzero(is_used)
        tokens = (np.cumsum(is_used, dtype=np.int32) - 1).take(batch.tokens)
        names = vocabulary.stems if grams.stems else vocabulary.words
        words = Words(tokens, batch.document_starts, grams.words(batch).hashes[types])
        return cls(words, list(map(names.__getitem__, types.tolist())), is_used[:0] if eligible is None else eligible)

    def subset(self, documents: Ints) -> Self:
        """Of these documents, which are in order."""
        tokens, starts, hashes = self.words
        if len(documents) == len(starts) - 1:
            return self
        lengths = np.diff(starts)[documents]
        positions = end_to_end(spans(starts[documents], lengths), starts[-1])
        eligible = self.eligible[positions] if len(self.eligible) else self.eligible
        return type(self)(Words(tokens[positions], offsets(lengths), hashes), self.names, eligible)

    def write(self, file: IO[bytes]) -> None:
        for array in (*self.words, np.frombuffer("\n".join(self.names).encode(), dtype=np.uint8), self.eligible):
            np.save(file, array, allow_pickle=False)

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        tokens, starts, hashes, names, eligible = (np.load(file) for _ in range(5))
        return cls(Words(tokens, starts, hashes), names.tobytes().decode().split("\n"), eligible)
