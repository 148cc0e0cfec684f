"""Texts to token types, with no Python run for each token.

Text is cut at white space into chunks, which are hashed and looked up as arrays. Only a new chunk is read as a string.
"""

from collections.abc import Callable, Iterable

import numpy as np

from polcli.arrays import Growing, Ints, offsets, spans
from polcli.hashing import HashTable, hash_spans
from polcli.text.spelling import BREAK_MARK
from polcli.text.vocabulary import Vocabulary

_SEPARATOR = f" {BREAK_MARK} ".encode()
_MOST_CHUNKS = 450_000
_MOST_TYPES = 150_000
_MOST_BYTES = 16 << 20


def cut_chunks(texts: Iterable[str]) -> tuple[bytes, Ints, Ints, Ints]:
    """The texts joined by break marks; each chunk's start and length; and the chunks that are those marks."""
    encoded = [text.encode(errors="ignore") for text in texts]
    data = _SEPARATOR.join([b"", *encoded, b""])
    is_space = np.frombuffer(data, dtype=np.uint8) <= ord(" ")
    edges = np.flatnonzero(is_space[1:] != is_space[:-1])
    starts = edges[0::2] + 1
    text_starts = offsets(np.fromiter(map(len, encoded), dtype=np.intp, count=len(encoded)) + len(_SEPARATOR))
    return data, starts, edges[1::2] - edges[0::2], np.searchsorted(starts, text_starts)


class ChunkCache:
    """Remembers each chunk's tokens. `read` gives the types in a string of chunks, each ended by a tab."""

    def __init__(self, vocabulary: Vocabulary, read: Callable[[str], Ints]) -> None:
        self._vocabulary = vocabulary
        self._read = read
        self._chunks = HashTable()
        self._bytes = 0
        self._tokens = Growing(np.zeros(0, dtype=np.intp))
        self._spans = Growing(np.zeros((0, 2), dtype=np.int32))
        self._tab = vocabulary.number(["\t"])[0]

    @property
    def is_full(self) -> bool:
        return len(self._chunks) > _MOST_CHUNKS or len(self._vocabulary) > _MOST_TYPES or self._bytes > _MOST_BYTES

    def look_up(self, texts: Iterable[str]) -> tuple[Ints, Ints]:
        """The token types of the texts, and where each text starts."""
        data, starts, lengths, first_chunks = cut_chunks(texts)
        chunks, new = self._chunks.intern(hash_spans(data, starts, lengths))
        if len(new):
            self._learn(data, starts[new], lengths[new])
        firsts, counts = self._spans.values.take(chunks, axis=0).T.astype(np.intp, order="C")
        return self._tokens.values.take(spans(firsts, counts)), offsets(counts)[first_chunks]

    def _learn(self, data: bytes, starts: Ints, lengths: Ints) -> None:
        joined = np.frombuffer(data, dtype=np.uint8)[spans(starts, lengths + 1)]
        joined[offsets(lengths + 1)[1:] - 1] = ord("\t")
        self._bytes += len(joined)
        tokens = self._read(joined.tobytes().decode())
        is_tab = tokens == self._tab
        counts = np.diff(np.flatnonzero(is_tab), prepend=-1) - 1
        self._spans.extend(np.column_stack([offsets(counts)[:-1] + len(self._tokens.values), counts]))
        self._tokens.extend(tokens[~is_tab])
