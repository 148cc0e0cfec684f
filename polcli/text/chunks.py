# cython: boundscheck=False, wraparound=False
"""Cut texts at white space into chunks, and remember each distinct chunk's tokens.

No token has a space in it, and a few thousand chunks make up most of any text. So the scanner sees little of it.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Growing, Hashes, Ints, preload, view
from polcli.hashing import HashTable, mix

_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_BYTE_HASHES = mix(np.arange(256, dtype=np.uint64))
_BYTE_HASHES[: ord(" ") + 1] = 0
_BYTES_PER_CHUNK = 4  # a guess on the low side


class Chunks(NamedTuple):
    texts: list[bytes]
    hashes: Hashes  # never stored, unlike those of polcli.hashing
    ends: Ints  # within the chunk's own text
    bounds: Ints  # the number of each text's first chunk, and last of all the count


class Pieces(NamedTuple):
    """The tokens of some texts, end to end, before they are put into sentences."""

    codes: Ints  # twice the type, plus 1 if no space comes before the token
    bounds: Ints  # the number of each text's first piece, and last of all the count


def cut_chunks(texts: Iterable[str]) -> Chunks:
    encoded = [text.encode("utf-8", "ignore") for text in texts]
    byte_hashes: cython.ulonglong[::1] = _BYTE_HASHES.data
    size = sum(map(len, encoded)) // _BYTES_PER_CHUNK + 1
    hashes: cython.ulonglong[::1] = np.empty(size, dtype=np.uint64).data
    ends: cython.int[::1] = np.empty(size, dtype=np.int32).data
    bounds: cython.int[::1] = np.zeros(len(encoded) + 1, dtype=np.int32).data
    count: cython.Py_ssize_t = 0
    data: bytes
    for number in range(len(encoded)):
        data = encoded[number]
        if count + len(data) // 2 + 1 >= len(ends):
            hashes, ends = np.pad(hashes, (0, count + len(data))).data, np.pad(ends, (0, count + len(data))).data
        value: cython.ulonglong = 0
        was_inside: cython.ulonglong = 0
        byte: cython.uchar
        position: cython.int = 0
        # The loop has no branch, since the processor would guess wrong at the end of every word.
        for byte in data:
            is_inside: cython.ulonglong = byte > 32
            hashes[count], ends[count] = value, position
            count += was_inside > is_inside
            value = (value * 9 + byte_hashes[byte]) & (-is_inside & _ALL_BITS)
            was_inside = is_inside
            position += 1
        hashes[count], ends[count] = value, position
        count += was_inside
        bounds[number + 1] = count
    return Chunks(encoded, np.asarray(hashes)[:count], np.asarray(ends)[:count], np.asarray(bounds))


def _as_lines(chunks: Chunks, chosen: Ints) -> str:
    text_of: cython.int[::1] = view(np.searchsorted(chunks.bounds, chosen, side="right") - 1, np.int32)
    ends: cython.int[::1] = view(chunks.ends[chosen], np.int32)
    texts: list[bytes] = chunks.texts
    result = np.empty(sum(map(len, texts)) + len(texts), dtype=np.uint8)
    lines: cython.uchar[::1] = result.data
    # Only a chunk's end is known, so they are copied backwards.
    first: cython.Py_ssize_t = len(lines)
    for index in range(len(ends) - 1, -1, -1):
        data: bytes = texts[text_of[index]]
        first -= 1
        lines[first] = ord("\n")
        position = ends[index]
        while position and data[position - 1] > 32:
            first, position = first - 1, position - 1
            lines[first] = data[position]
    return result[first:].tobytes().decode()


class ChunkCache:
    """`read` gives the pieces of some new chunks, which come a line each, as if each were a text."""

    def __init__(self, read: Callable[[str], Pieces]) -> None:
        self._read = read
        self._chunks = HashTable()
        self._codes = Growing(np.zeros(0, dtype=np.int32))
        # For each chunk: its piece's code if it has just one; or else ~n, where its run of `_codes` starts at n.
        self._contents = Growing(np.zeros(0, dtype=np.int32))

    @property
    def size(self) -> int:
        """Its chunks, and the pieces of those that have several."""
        return len(self._chunks) + len(self._codes.values)

    def look_up(self, texts: Iterable[str]) -> Pieces:
        chunks = cut_chunks(texts)
        numbers, new = self._chunks.intern(chunks.hashes)
        if len(new):
            self._learn(self._read(_as_lines(chunks, new)))
        return self._expand(numbers, chunks.bounds)

    def _learn(self, pieces: Pieces) -> None:
        """A run is the number of pieces, and then their codes."""
        codes: cython.int[::1] = pieces.codes.data
        bounds: cython.int[::1] = view(pieces.bounds, np.int32)
        contents: cython.int[::1] = np.empty(len(bounds) - 1, dtype=np.int32).data
        runs: cython.int[::1] = np.empty(len(codes) + len(contents), dtype=np.int32).data
        known: cython.int = len(self._codes.values)
        used: cython.int = 0
        for chunk in range(len(contents)):
            count = bounds[chunk + 1] - bounds[chunk]
            if count == 1:
                contents[chunk] = codes[bounds[chunk]]
                continue
            contents[chunk], runs[used] = ~(known + used), count
            for piece in range(count):
                runs[used + 1 + piece] = codes[bounds[chunk] + piece]
            used += 1 + count
        self._contents.extend(np.asarray(contents))
        self._codes.extend(np.asarray(runs)[:used])

    def _expand(self, numbers: Ints, chunk_bounds: Ints) -> Pieces:
        contents: cython.int[::1] = self._contents.values.data
        runs: cython.int[::1] = self._codes.values.data
        found: cython.int[::1] = numbers.data
        bounds: cython.int[::1] = chunk_bounds.copy().data
        preload(contents, runs, look_ups=len(found))
        for index in range(len(found)):
            found[index] = contents[found[index]]
        codes: cython.int[::1] = np.empty(2 * len(found), dtype=np.int32).data
        used: cython.Py_ssize_t = 0
        first: cython.Py_ssize_t = 0
        for text in range(1, len(bounds)):
            for index in range(first, bounds[text]):
                if found[index] >= 0:
                    codes[used] = found[index]
                    used += 1
                    continue
                run: cython.Py_ssize_t = ~found[index]
                if used + runs[run] + len(found) - index > len(codes):
                    codes = np.pad(codes, (0, len(codes) + runs[run])).data
                for piece in range(runs[run]):
                    codes[used + piece] = runs[run + 1 + piece]
                used += runs[run]
            first, bounds[text] = bounds[text], used
        return Pieces(np.asarray(codes)[:used], np.asarray(bounds))
