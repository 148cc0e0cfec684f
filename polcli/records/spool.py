"""Keep a collection on disk while its numbers are worked on."""

from collections.abc import Iterator
from itertools import pairwise
from tempfile import SpooledTemporaryFile
from types import TracebackType
from typing import Self

import numpy as np

from polcli.arrays import Ints, offsets
from polcli.records.block import Block
from polcli.records.jsonl import encode, parse_own
from polcli.records.sources import BLOCK_BYTES

_MOST_BYTES_IN_MEMORY = 16 << 20


class Spool:
    """Blocks, to be read again. The file has no name, so nothing is left behind however the process ends."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115 (closed by __exit__)
        self._blocks: list[tuple[int, str, Ints]] = []
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._count

    def append(self, block: Block) -> None:
        self._blocks.append((self._file.write(encode(block.records)), block.source, np.array(block.lines)))
        self._count += len(block)

    def __iter__(self) -> Iterator[tuple[slice, Block]]:
        """Each block, with its records' places in the collection."""
        self._file.seek(0)
        first = 0
        for size, source, lines in self._blocks:
            yield slice(first, first + len(lines)), Block(parse_own(self._file.read(size)), source, lines.tolist())
            first += len(lines)

    def sample(self, places: Ints) -> Iterator[tuple[Ints, Block]]:
        """The records at these sorted places, in blocks of the usual size."""
        done = 0
        for block in self.in_order(places):
            yield places[done : done + len(block)], block
            done += len(block)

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
            yield Block(parse_own(b"".join(lines)), "<records>", range(first + 1, last + 1))
