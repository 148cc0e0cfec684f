# cython: language_level=3
"""Array types, and operations on runs of a flat array."""

from typing import Any

import cython
import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

_BYTES_WORTH_A_MISS = 200


def view(array: NDArray[Any], kind: type[np.generic]) -> Any:
    """The array for a loop to index. Uncompiled, a memoryview gives Python's numbers, and NumPy's would overflow."""
    return np.ascontiguousarray(array, kind).data


def preload(*tables: Any, look_ups: int) -> None:
    """Read tables into the processor's cache in order, if so many look-ups would fetch much of them at random."""
    for table in map(np.asarray, tables):
        if look_ups * _BYTES_WORTH_A_MISS > table.nbytes:
            table.view(np.uint8).max(initial=0)


def end_to_end(*parts: ArrayLike) -> NDArray[Any]:
    """Arrays and single values as one flat array. A number of Python's takes the arrays' type."""
    return np.concatenate(parts, axis=None)


def offsets(lengths: Ints) -> Ints:
    """Where each run starts, and last of all their total length."""
    result = np.zeros(len(lengths) + 1, dtype=np.intp)
    np.cumsum(lengths, out=result[1:])
    return result


@cython.boundscheck(False)
@cython.wraparound(False)
def counts_before(flags: Bools) -> Ints:
    """As `offsets`, several times as fast."""
    is_set: cython.uchar[::1] = flags.data
    result = np.empty(len(flags) + 1, dtype=np.int32)
    counts: cython.int[::1] = result.data
    count: cython.int = 0
    for position in range(len(is_set)):
        counts[position] = count
        count += is_set[position]
    counts[len(is_set)] = count
    return result


def owners(lengths: Ints) -> Ints:
    """For each element, the number of its run."""
    return np.repeat(np.arange(len(lengths)), lengths)


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges [start, start + length), end to end."""
    bounds = offsets(lengths)
    result: Ints = np.repeat(starts - bounds[:-1], lengths)
    result += np.arange(bounds[-1])
    return result


def overlapping(starts: Ints, ends: Ints, other_starts: Ints, other_ends: Ints) -> Ints:
    """For each of the other ranges, the first of these sorted, separate ranges that it overlaps; or -1."""
    found = np.searchsorted(ends, other_starts.astype(ends.dtype), side="right")
    return np.where(end_to_end(starts, np.iinfo(np.int32).max)[found] < other_ends, found, -1)


def grouped(groups: Ints, count: cython.int) -> tuple[Ints, Ints]:
    """The order that puts the members of each of `count` groups together, and where each group then starts."""
    group_of: cython.int[::1] = view(groups, np.int32)
    bounds = offsets(np.bincount(groups, minlength=count))
    free: cython.Py_ssize_t[::1] = bounds.copy().data
    order: cython.Py_ssize_t[::1] = np.empty(len(group_of), dtype=np.intp).data
    for member in range(len(group_of)):
        order[free[group_of[member]]] = member
        free[group_of[member]] += 1
    return np.asarray(order), bounds


def sort_order(keys: Ints) -> Ints:
    """A stable argsort of small, non-negative keys. A plain sort is several times as fast as NumPy's argsort."""
    bits = len(keys).bit_length()
    return np.sort(keys.astype(np.int64) << bits | np.arange(len(keys))) & ((1 << bits) - 1)


def totals(groups: Ints, values: NDArray[Any], count: int) -> Floats:
    """The sum of the values in each of `count` groups."""
    return np.bincount(groups, values, minlength=count).astype(np.float64, copy=False)


def distinct_counts(groups: Ints, members: Ints, count: int) -> Ints:
    """How many different members each of `count` groups has."""
    width = int(members.max(initial=0)) + 1
    return np.bincount(np.unique(groups.astype(np.int64) * width + members) // width, minlength=count)


class Growing:
    """An array that is appended to in amortised constant time."""

    def __init__(self, first: NDArray[Any]) -> None:
        self._store = first
        self.values = first

    def extend(self, more: NDArray[Any]) -> None:
        used = len(self.values)
        needed = used + len(more)
        if needed > len(self._store):
            self._store = np.empty((2 * needed, *more.shape[1:]), dtype=self._store.dtype)
            self._store[:used] = self.values
        self._store[used:needed] = more
        self.values = self._store[:needed]
