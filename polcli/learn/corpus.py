"""The records that are being trained on, and their digests, on disk."""

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import Protocol, Self

from polcli.arrays import Ints
from polcli.learn.digest import Digest
from polcli.learn.survey import Measures, Surveyor
from polcli.records.block import Block
from polcli.records.spool import MOST_BYTES_IN_MEMORY, Spool, places_within


class Collection(Protocol):
    def digests(self, places: Ints, lang: str) -> Iterator[tuple[Ints, Digest]]:
        """Of the records at these sorted places, a block at a time, each with its share of the places."""

    def block(self, places: Ints) -> Block:
        """The records at these sorted places."""

    def survey_again(self, surveyor: Surveyor) -> Measures:
        """From now on the texts are read as this surveyor reads them."""


class Corpus:
    """Each block is added twice: its digests when it is read, and its records when every scorer has had them."""

    def __init__(self, surveyor: Surveyor) -> None:
        self.records = Spool()
        self._surveyor = surveyor
        self._file = SpooledTemporaryFile(MOST_BYTES_IN_MEMORY)  # noqa: SIM115 (closed by __exit__)
        self._offsets: list[dict[str, int]] = []  # for each block, by language

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self.records:
            self._file.close()

    def add_digests(self, digests: dict[str, Digest]) -> None:
        self._offsets.append({})
        for lang, digest in digests.items():
            self._offsets[-1][lang] = self._file.tell()
            digest.write(self._file)

    def block(self, places: Ints) -> Block:
        return self.records.block_at(places)

    def survey_again(self, surveyor: Surveyor) -> Measures:
        self._surveyor, self._offsets, parts = surveyor, [], []
        self._file.seek(0)
        for _, block in self.records:
            measures, digests = surveyor.survey(block)
            self.add_digests(digests)
            parts.append(measures)
        return Measures.join(parts)

    def digests(self, places: Ints, lang: str) -> Iterator[tuple[Ints, Digest]]:
        for span, offsets in zip(self.records.spans(), self._offsets, strict=True):
            wanted = places_within(places, span.start, span.stop - span.start)
            if len(wanted) and lang in offsets:
                self._file.seek(offsets[lang])
                yield wanted, Digest.read(self._file).subset(wanted - span.start)
            elif len(wanted):
                yield from ((wanted, self._surveyor.digest(block, lang)) for _, block in self.records.sample(wanted))
