"""64-bit hashes of many strings at once, and a table to look them up.

Model files and the tagger's weights store these hashes, so the functions must never change.
"""

from collections.abc import Sequence

import numpy as np

from polcli.arrays import Growing, Hashes, Ints, offsets, run_starts, spans

_ODD = np.uint64(0x9E3779B97F4A7C15)
_SCRAMBLE = np.uint64(0xD6E8FEB86659FD93)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], dtype=np.uint64)
_SLOTS_PER_KEY = 3
MISSING = -1


def mix(values: Hashes) -> Hashes:
    """Scramble in place, one to one."""
    values *= _ODD
    values ^= values >> np.uint64(32)
    values *= _SCRAMBLE
    return values


def combine(first: Hashes, second: Hashes) -> Hashes:
    """The hash of an ordered pair."""
    result = first >> np.uint64(31)
    result ^= first
    result *= _ODD
    result += second
    return result


def hash_spans(data: bytes, starts: Ints, lengths: Ints) -> Hashes:
    """Hash each span of `data`, eight bytes at a step."""
    words = np.ndarray(len(data) + 1, dtype="<u8", buffer=data + bytes(8), strides=(1,))
    hashes = mix(words[starts] & _FIRST_BYTES.take(lengths, mode="clip"))
    long = np.flatnonzero(lengths > 8)
    if len(long):
        counts = (lengths[long] - 1) >> 3
        skipped = 8 * spans(np.ones(len(long), dtype=np.intp), counts)
        rest = words[np.repeat(starts[long], counts) + skipped]
        rest &= _FIRST_BYTES.take(np.repeat(lengths[long], counts) - skipped, mode="clip")
        rest += skipped.astype(np.uint64) * _SCRAMBLE
        hashes[long] = combine(hashes[long], np.add.reduceat(mix(rest), offsets(counts)[:-1]))
    return hashes


def pack(strings: Sequence[str]) -> tuple[bytes, Ints, Ints]:
    """UTF-8 bytes, starts and lengths of strings that hold no line feed."""
    data = "\n".join([*strings, ""]).encode(errors="ignore")
    ends = np.flatnonzero(np.frombuffer(data, dtype=np.uint8) == ord("\n"))
    lengths = np.diff(ends, prepend=-1) - 1
    return data, ends - lengths, lengths


def hash_strings(strings: Sequence[str]) -> Hashes:
    return hash_spans(*pack(strings))


class HashTable:
    """Numbers distinct hashes in the order they are added. Open addressing, a whole array a step."""

    def __init__(self, keys: Hashes | None = None) -> None:
        # Entry 0 stands for an empty slot, so that a look-up needs no branch.
        self._keys = Growing(np.zeros(1, dtype=np.uint64))
        self._slots = np.zeros(0, dtype=np.int32)
        self._add(np.zeros(0, dtype=np.uint64) if keys is None else keys)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def keys(self) -> Hashes:
        return self._keys.values[1:]

    def find(self, hashes: Hashes) -> Ints:
        """The number of each hash, or MISSING."""
        keys = self._keys.values
        slots = self._home(hashes)
        found = self._slots.take(slots, mode="clip").astype(np.intp)
        pending = np.flatnonzero((keys.take(found, mode="clip") != hashes) & (found != 0))
        slots = slots[pending]
        while len(pending):
            slots += 1
            found[pending] = entries = self._slots.take(slots, mode="wrap")
            again = np.flatnonzero((keys.take(entries) != hashes[pending]) & (entries != 0))
            pending, slots = pending[again], slots[again]
        found -= 1
        return found

    def intern(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """The number of each hash, adding the new ones; and an index into `hashes` for each of those."""
        found = self.find(hashes)
        new = np.flatnonzero(found == MISSING)
        new = new[np.argsort(hashes[new])]
        firsts = run_starts(hashes[new])
        found[new] = len(self) + np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(new)))
        self._add(hashes[new[firsts]])
        return found, new[firsts]

    def _home(self, hashes: Hashes) -> Ints:
        return (hashes >> np.uint64(65 - len(self._slots).bit_length())).view(np.int64)

    def _add(self, new: Hashes) -> None:
        first = len(self) + 1
        self._keys.extend(new)
        if len(self._slots) <= len(self) * _SLOTS_PER_KEY:
            self._slots = np.zeros(1 << max(16, (len(self) * _SLOTS_PER_KEY).bit_length()), dtype=np.int32)
            first = 1
        # Backwards, so that the earliest (commonest) key wins a contested slot.
        entries = np.arange(len(self), first - 1, -1, dtype=np.int32)
        slots = self._home(self._keys.values[entries])
        while len(entries):
            free = self._slots[slots] == 0
            self._slots[slots[free]] = entries[free]
            lost = np.flatnonzero(self._slots[slots] != entries)
            entries, slots = entries[lost], (slots[lost] + 1) % len(self._slots)
