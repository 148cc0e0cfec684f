# cython: boundscheck=False, wraparound=False
"""64-bit hashes of strings, and a table to look them up.

Model files and the tagger's weights store these hashes, so the functions must never change.
"""

from collections.abc import Sequence

import cython
import numpy as np

from polcli.arrays import Hashes, Ints, end_to_end, preload, view

MISSING = -1
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)  # C's integers wrap around, and Python's must too
_ODD = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
_SCRAMBLE = cython.declare(cython.ulonglong, 0xD6E8FEB86659FD93)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_SLOTS_PER_KEY = 3
_FEWEST_SLOT_BITS = 10


@cython.cfunc
@cython.inline
def _mix(value: cython.ulonglong) -> cython.ulonglong:
    value = value * _ODD & _ALL_BITS
    return (value ^ value >> 32) * _SCRAMBLE & _ALL_BITS


@cython.cfunc
@cython.inline
def _combine(first: cython.ulonglong, second: cython.ulonglong) -> cython.ulonglong:
    return ((first ^ first >> 31) * _ODD + second) & _ALL_BITS


@cython.cfunc
@cython.inline
def _home(key: cython.ulonglong, shift: cython.int) -> cython.ulonglong:
    """A table's first slot for a key. Scrambled, since a model keeps the lowest hashes among equally rare n-grams."""
    return (key * _ODD & _ALL_BITS) >> shift


def mix(values: Hashes) -> Hashes:
    """Scramble each value, one to one."""
    result = np.array(values, dtype=np.uint64)
    mixed: cython.ulonglong[::1] = result.data
    for index in range(len(mixed)):
        mixed[index] = _mix(mixed[index])
    return result


def combine(firsts: Hashes, seconds: Hashes) -> Hashes:
    """The hash of each ordered pair. One second value serves for all."""
    result = np.array(firsts, dtype=np.uint64)
    pairs: cython.ulonglong[::1] = result.data
    others: cython.ulonglong[::1] = view(seconds, np.uint64)
    step: cython.Py_ssize_t = len(others) > 1
    for index in range(len(pairs)):
        pairs[index] = _combine(pairs[index], others[index * step])
    return result


def hash_neighbours(hashes: Hashes, sequence: Ints) -> Hashes:
    """The hash of each item of the sequence with the next one. The items are indices into `hashes`."""
    hash_of: cython.ulonglong[::1] = view(hashes, np.uint64)
    items: cython.int[::1] = view(sequence, np.int32)
    result = np.empty(len(items) - 1, dtype=np.uint64)
    pairs: cython.ulonglong[::1] = result.data
    preload(hash_of, look_ups=len(items))
    for index in range(len(pairs)):
        pairs[index] = _combine(hash_of[items[index]], hash_of[items[index + 1]])
    return result


def hash_spans(data: bytes, span_starts: Ints, span_ends: Ints) -> Hashes:
    """Eight bytes at a step. `data` must go on for eight more after the last span."""
    eight_from: cython.const[cython.ulonglong][:] = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))  # type: ignore[valid-type]
    first_bytes: cython.ulonglong[::1] = _FIRST_BYTES.data
    starts: cython.int[:] = span_starts.astype(np.int32, copy=False).data
    ends: cython.int[:] = span_ends.astype(np.int32, copy=False).data
    result = np.empty(len(starts), dtype=np.uint64)
    hashes: cython.ulonglong[::1] = result.data
    long: cython.int[::1] = np.empty(len(starts) + 1, dtype=np.int32).data
    long_count: cython.Py_ssize_t = 0
    for index in range(len(hashes)):
        length = ends[index] - starts[index]
        hashes[index] = _mix(cython.cast(cython.ulonglong, eight_from[starts[index]]) & first_bytes[min(length, 8)])
        long[long_count] = index
        long_count += length > 8
    skipped: cython.ulonglong
    for number in range(long_count):
        start, end = starts[long[number]], ends[long[number]]
        rest: cython.ulonglong = 0
        for position in range(start + 8, end, 8):
            part: cython.ulonglong = (
                cython.cast(cython.ulonglong, eight_from[position]) & first_bytes[min(end - position, 8)]
            )
            skipped = position - start
            rest += _mix((part + skipped * _SCRAMBLE) & _ALL_BITS)
        hashes[long[number]] = _combine(hashes[long[number]], rest)
    return result


def pack(strings: Sequence[str]) -> tuple[bytes, Ints, Ints]:
    """The arguments of hash_spans, for strings that hold no line feed."""
    data = "\n".join([*strings, " " * 8]).encode("utf-8", "ignore")
    ends = np.flatnonzero(np.frombuffer(data, dtype=np.uint8) == ord("\n"))
    return data, end_to_end(0, ends + 1)[: len(ends)], ends


def hash_strings(strings: Sequence[str]) -> Hashes:
    return hash_spans(*pack(strings))


@cython.final
@cython.cclass
class HashTable:
    """Numbers distinct hashes in the order they are added. Open addressing with linear probing."""

    _keys: cython.ulonglong[::1]  # from 1 on, since a slot that holds 0 is empty
    _slots: cython.int[::1]
    _shift: cython.int
    _count: cython.Py_ssize_t

    def __init__(self, keys: Hashes | None = None) -> None:
        self._store(np.zeros(0, dtype=np.uint64) if keys is None else keys)

    def __len__(self) -> int:
        return self._count

    @property
    def keys(self) -> Hashes:
        return np.asarray(self._keys)[1 : self._count + 1]

    def find(self, hashes: Hashes) -> Ints:
        """The number of each hash, or MISSING."""
        wanted: cython.ulonglong[::1] = view(hashes, np.uint64)
        result = np.empty(len(wanted), dtype=np.int32)
        numbers: cython.int[::1] = result.data
        crowded: cython.int[::1] = np.empty(len(wanted) + 1, dtype=np.int32).data
        count: cython.Py_ssize_t = 0
        shift: cython.int = self._shift
        preload(self._slots, self.keys, look_ups=len(wanted))
        # Short loops with no branch let the processor wait for many slots and keys at once.
        for index in range(len(wanted)):
            numbers[index] = self._slots[_home(wanted[index], shift)] - 1
        for index in range(len(wanted)):
            crowded[count] = index
            count += (numbers[index] >= 0) & (self._keys[numbers[index] + 1] != wanted[index])
        for place in range(count):
            numbers[crowded[place]] = self._slots[self._slot_of(wanted[crowded[place]])] - 1
        return result

    def intern(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """The number of each hash, adding the new ones; and where in `hashes` each of those first stands."""
        wanted: cython.ulonglong[::1] = view(hashes, np.uint64)
        result, new = self.find(hashes), np.empty(len(wanted), dtype=np.int32)
        numbers: cython.int[::1] = result.data
        firsts: cython.int[::1] = new.data
        known = self._count
        for index in range(len(wanted)):
            if numbers[index] < 0:
                if self._count + 1 == len(self._keys):
                    self._store(self.keys)
                slot = self._slot_of(wanted[index])
                if self._slots[slot] == 0:
                    firsts[self._count - known] = index
                    self._count += 1
                    self._keys[self._count] = wanted[index]
                    self._slots[slot] = self._count
                numbers[index] = self._slots[slot] - 1
        return result, new[: self._count - known]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _slot_of(self, key: cython.ulonglong) -> cython.Py_ssize_t:
        """The slot that holds the key, or else the empty one where it belongs."""
        slot: cython.Py_ssize_t = _home(key, self._shift)
        while self._slots[slot] and self._keys[self._slots[slot]] != key:
            slot = (slot + 1) & (len(self._slots) - 1)
        return slot

    def _store(self, keys: Hashes) -> None:
        """Start afresh with these keys, and room for more."""
        bits = max(_FEWEST_SLOT_BITS, ((len(keys) + 2) * _SLOTS_PER_KEY).bit_length())
        store = np.zeros((1 << bits) // _SLOTS_PER_KEY + 1, dtype=np.uint64)
        store[1 : len(keys) + 1] = keys
        self._keys, self._slots = store.data, np.zeros(1 << bits, dtype=np.int32).data
        self._shift, self._count = 64 - bits, len(keys)
        for entry in range(1, self._count + 1):
            self._slots[self._slot_of(self._keys[entry])] = entry
