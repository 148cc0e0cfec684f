"""The records that are being trained on, and their digests, on disk."""

from collections.abc import Iterator
from os import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, Protocol, Self

import numpy as np

from polcli.arrays import Ints
from polcli.learn.digest import Digest
from polcli.learn.survey import Measures, Survey, Surveyor
from polcli.records.block import Block
from polcli.records.spool import MOST_BYTES_IN_MEMORY, Spool, places_within


class Collection(Protocol):
    def digests(self, places: Ints, lang: str) -> Iterator[tuple[Ints, Digest]]:
        """Of the records at these sorted places, all in `lang`: a block at a time, each with its places."""

    def block(self, places: Ints) -> Block:
        """The records at these sorted places."""

    def survey_again(self, surveyor: Surveyor, places: Ints, lang: str) -> Measures:
        """From now on the texts of `lang`, which are at these places, are read as this surveyor reads them."""


class OneLanguage(NamedTuple):
    """The records of a collection that are in one language. Its methods number them from 0."""

    collection: Collection
    lang: str
    places: Ints

    def digests(self, numbers: Ints) -> Iterator[Digest]:
        return (digest for _, digest in self.collection.digests(self.places[numbers], self.lang))

    def block(self, numbers: Ints) -> Block:
        return self.collection.block(self.places[numbers])

    def survey_again(self, surveyor: Surveyor) -> Measures:
        return self.collection.survey_again(surveyor, self.places, self.lang)


class Corpus:
    """Each block is added twice: its digests when it is read, and its records when every scorer has had them."""

    def __init__(self) -> None:
        self.records = Spool()
        self._file = SpooledTemporaryFile(MOST_BYTES_IN_MEMORY)  # noqa: SIM115 (closed by __exit__)
        self._offsets: dict[str, list[tuple[Ints, int]]] = {}  # by language, the places and offset of each digest
        self._count = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self.records:
            self._file.close()

    def add_digests(self, survey: Survey) -> None:
        for lang, (places, digest) in survey.digests.items():
            self._add(lang, places + self._count, digest)
        self._count += len(survey.measures.sizes)

    def _add(self, lang: str, places: Ints, digest: Digest) -> None:
        self._offsets.setdefault(lang, []).append((places, self._file.seek(0, SEEK_END)))
        digest.write(self._file)

    def block(self, places: Ints) -> Block:
        return self.records.block_at(places)

    def survey_again(self, surveyor: Surveyor, places: Ints, lang: str) -> Measures:
        self._offsets[lang], parts = [], []
        for own, block in self.records.sample(places):
            measures, digests = surveyor.survey(block)
            self._add(lang, own, digests[lang][1])
            parts.append(measures)
        return Measures.join(parts)

    def digests(self, places: Ints, lang: str) -> Iterator[tuple[Ints, Digest]]:
        for own, offset in self._offsets.get(lang, ()):
            if len(wanted := places_within(places, int(own[0]), int(own[-1] - own[0]) + 1)):
                self._file.seek(offset)
                yield wanted, Digest.read(self._file).subset(np.searchsorted(own, wanted))
