"""Keep a collection on disk while its numbers are worked on."""

from collections.abc import Iterator
from itertools import pairwise
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, Self

import numpy as np

from polcli.arrays import Ints, offsets
from polcli.records.block import Block
from polcli.records.jsonl import encode, parse_own
from polcli.records.sources import BLOCK_BYTES

MOST_BYTES_IN_MEMORY = 16 << 20


class Packed(NamedTuple):
    """A block as JSONL, to be stored or passed to another process."""

    data: bytes
    source: str
    lines: Ints

    @classmethod
    def of(cls, block: Block) -> Self:
        return cls(encode(block.records), block.source, np.array(block.lines, dtype=np.int64))

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(b"".join(part.data for part in parts), parts[0].source, np.concatenate([p.lines for p in parts]))

    def block(self) -> Block:
        return Block(parse_own(self.data), self.source, self.lines.tolist())

    def subset(self, indices: Ints) -> Self:
        """Without parsing the other records."""
        rows = self.data.split(b"\n")
        return type(self)(b"".join(rows[index] + b"\n" for index in indices.tolist()), self.source, self.lines[indices])


def places_within(places: Ints, first: int, count: int) -> Ints:
    """Those of the sorted places that are among the `count` from `first` on."""
    return places[slice(*np.searchsorted(places, [first, first + count]))]


class Spool:
    """Blocks, to be read again. The file has no name, so nothing is left behind however the process ends."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(MOST_BYTES_IN_MEMORY)  # noqa: SIM115 (closed by __exit__)
        self._blocks: list[tuple[slice, slice, str, Ints]] = []  # places, bytes, source and lines
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._count

    def append(self, block: Block) -> None:
        data, source, lines = Packed.of(block)
        start = self._blocks[-1][1].stop if self._blocks else 0
        stored = slice(start, start + self._file.write(data))
        self._blocks.append((slice(self._count, self._count + len(block)), stored, source, lines))
        self._count += len(block)

    def _read(self, stored: slice, source: str, lines: Ints) -> Packed:
        self._file.seek(stored.start)
        return Packed(self._file.read(stored.stop - stored.start), source, lines)

    def packed(self) -> Iterator[tuple[slice, Packed]]:
        return ((block[0], self._read(*block[1:])) for block in self._blocks)

    def __iter__(self) -> Iterator[tuple[slice, Block]]:
        return ((places, packed.block()) for places, packed in self.packed())

    def sample(self, places: Ints) -> Iterator[tuple[Ints, Block]]:
        """The records at these sorted places, a block at a time, each with its share of the places."""
        return ((wanted, packed.block()) for wanted, packed in self._packed_sample(places))

    def block_at(self, places: Ints) -> Block:
        """The records at these sorted places, all at once."""
        return Packed.join([packed for _, packed in self._packed_sample(places)]).block()

    def _packed_sample(self, places: Ints) -> Iterator[tuple[Ints, Packed]]:
        for span, stored, source, lines in self._blocks:
            if len(wanted := places_within(places, span.start, len(lines))):
                yield wanted, self._read(stored, source, lines).subset(wanted - span.start)

    def in_order(self, order: Ints) -> Iterator[Block]:
        """The records at the places `order`, numbered from 1."""
        self._file.seek(0)
        lengths = np.fromiter(map(len, self._file), dtype=np.intp, count=len(self))
        starts = offsets(lengths)
        cuts = np.flatnonzero(np.diff(np.cumsum(lengths[order]) // BLOCK_BYTES)) + 1
        for first, last in pairwise([0, *cuts.tolist(), len(order)]):
            places = order[first:last]
            lines = []
            for start, length in zip(starts[places].tolist(), lengths[places].tolist(), strict=True):
                self._file.seek(start)
                lines.append(self._file.read(length))
            yield Block(parse_own(b"".join(lines)), "<sorted>", range(first + 1, last + 1))
