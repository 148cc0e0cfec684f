# cython: boundscheck=False, wraparound=False
"""Cut texts at white space into chunks, and remember each distinct chunk's tokens.

No token has a space in it, and a few thousand chunks make up most of any text. So the scanner sees little of it.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Growing, Hashes, Ints, preload, view
from polcli.hashing import HashTable, hash_spans

_NO_PIECE = cython.declare(cython.int, -1)
_MORE_PIECES = cython.declare(cython.int, -2)
_STRIDE = cython.declare(cython.int, 16)


class Chunks(NamedTuple):
    data: bytes  # the texts, each followed by a space
    starts: Ints
    ends: Ints
    hashes: Hashes
    bounds: Ints  # the number of each text's first chunk, and last of all the count


class Pieces(NamedTuple):
    """The tokens of some texts, end to end, before they are put into sentences."""

    codes: Ints  # twice the type, plus 1 if no space comes before the token
    bounds: Ints  # the number of each text's first piece, and last of all the count


def cut_chunks(texts: Iterable[str]) -> Chunks:
    text: str
    encoded: list[bytes] = []
    for text in texts:
        encoded.append(text.encode("utf-8", "ignore"))
    data = b" ".join([*encoded, b" " * 8])
    edges = _edges(data)
    starts, ends = edges[0::2], edges[1::2]
    return Chunks(data, starts, ends, hash_spans(data, starts, ends), _first_chunks(encoded, starts))


def _first_chunks(texts: list[bytes], chunk_starts: Ints) -> Ints:
    starts: cython.int[:] = chunk_starts.data
    result = np.zeros(len(texts) + 1, dtype=np.intp)
    firsts: cython.Py_ssize_t[::1] = result.data
    end: cython.Py_ssize_t = 0
    chunk: cython.Py_ssize_t = 0
    for number in range(len(texts)):
        text: bytes = texts[number]
        end += len(text) + 1
        while chunk + _STRIDE < len(starts) and starts[chunk + _STRIDE] < end:
            chunk += _STRIDE
        while chunk < len(starts) and starts[chunk] < end:
            chunk += 1
        firsts[number + 1] = chunk
    return result


def _edges(data: bytes) -> Ints:
    """Where each chunk starts, and where it ends, in turn."""
    edges: cython.int[::1] = np.empty(len(data) // 2, dtype=np.int32).data
    count: cython.Py_ssize_t = 0
    was_inside: cython.bint = False
    stretch: cython.Py_ssize_t = 4096
    first: cython.Py_ssize_t
    for first in range(0, len(data), 4096):
        if count + stretch >= len(edges):
            edges = np.pad(edges, (0, count + stretch)).data
        # The loop has no branch, since the processor would guess wrong at the end of every word.
        for position in range(first, min(first + stretch, len(data))):
            byte: cython.uchar = data[position]
            edges[count] = position
            count += (byte > 32) != was_inside
            was_inside = byte > 32
    return np.asarray(edges)[:count]


def _as_lines(chunks: Chunks, chosen: Ints) -> str:
    data: bytes = chunks.data
    starts: cython.int[::1] = view(chunks.starts[chosen], np.int32)
    ends: cython.int[::1] = view(chunks.ends[chosen], np.int32)
    result = np.full(np.subtract(ends, starts).sum() + len(ends), ord("\n"), dtype=np.uint8)
    lines: cython.uchar[::1] = result.data
    used: cython.Py_ssize_t = 0
    for index in range(len(ends)):
        for position in range(starts[index], ends[index]):
            lines[used] = data[position]
            used += 1
        used += 1
    return result.tobytes().decode()


class ChunkCache:
    """`read` gives the pieces of some new chunks, which come a line each, as if each were a text."""

    def __init__(self, read: Callable[[str], Pieces]) -> None:
        self._read = read
        self._chunks = HashTable()
        # For each chunk: its one piece and _NO_PIECE; its two pieces; or its place in `_runs` and _MORE_PIECES.
        self._contents = Growing(np.zeros((0, 2), dtype=np.int32))
        self._runs = Growing(np.zeros(0, dtype=np.int32))  # each is a count, and then so many pieces

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        return 40 * len(self._chunks) + self._runs.values.nbytes

    def look_up(self, texts: Iterable[str]) -> Pieces:
        chunks = cut_chunks(texts)
        numbers, new = self._chunks.intern(chunks.hashes)
        if len(new):
            self._learn(self._read(_as_lines(chunks, new)))
        return self._expand(numbers, chunks.bounds)

    def _learn(self, pieces: Pieces) -> None:
        codes: cython.int[::1] = pieces.codes.data
        bounds: cython.int[::1] = view(pieces.bounds, np.int32)
        contents: cython.int[:, ::1] = np.empty((len(bounds) - 1, 2), dtype=np.int32).data
        runs: cython.int[::1] = np.empty(len(codes) + len(contents), dtype=np.int32).data
        known: cython.int = len(self._runs.values)
        used: cython.int = 0
        for chunk in range(len(contents)):
            first, count = bounds[chunk], bounds[chunk + 1] - bounds[chunk]
            if 1 <= count <= 2:
                contents[chunk, 0], contents[chunk, 1] = codes[first], codes[first + 1] if count == 2 else _NO_PIECE
                continue
            contents[chunk, 0], contents[chunk, 1], runs[used] = known + used, _MORE_PIECES, count
            for piece in range(count):
                runs[used + 1 + piece] = codes[first + piece]
            used += 1 + count
        self._contents.extend(np.asarray(contents))
        self._runs.extend(np.asarray(runs)[:used])

    def _expand(self, chunk_numbers: Ints, chunk_bounds: Ints) -> Pieces:
        contents: cython.int[:, ::1] = self._contents.values.data
        runs: cython.int[::1] = self._runs.values.data
        numbers: cython.int[::1] = chunk_numbers.data
        bounds: cython.int[::1] = chunk_bounds.astype(np.int32).data
        codes: cython.int[::1] = np.empty(2 * len(numbers) + 2, dtype=np.int32).data
        preload(contents, look_ups=len(numbers))
        used: cython.Py_ssize_t = 0
        first: cython.Py_ssize_t = 0
        for text in range(1, len(bounds)):
            for index in range(first, bounds[text]):
                one, other = contents[numbers[index], 0], contents[numbers[index], 1]
                if other != _MORE_PIECES:
                    codes[used], codes[used + 1] = one, other
                    used += 2 + (other >> 31)  # one less for _NO_PIECE, with no branch
                    continue
                if used + runs[one] + 2 * (len(numbers) - index) > len(codes):
                    codes = np.pad(codes, (0, len(codes) + runs[one])).data
                for piece in range(runs[one]):
                    codes[used + piece] = runs[one + 1 + piece]
                used += runs[one]
            first, bounds[text] = bounds[text], used
        return Pieces(np.asarray(codes)[:used], np.asarray(bounds))
