# cython: language_level=3
"""One call of the API: its reviews as blocks, and its results in the form that the reviews came in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from typing import Any

from polcli.api.arguments import plain
from polcli.errors import InputError, UsageError
from polcli.records.block import Block, Record, value_of
from polcli.records.fields import DEFAULT_TEXT_FIELDS, PREFIX
from polcli.records.sources import BLOCK_BYTES
from polcli.text.intake import Intake, Step
from polcli.text.reader import text_source

Reviews = Any  # a string or a mapping, an iterable of them, or a pandas or Polars frame or series
Records = Any  # a list of dicts; or, for a frame or series, a frame of that kind
Fields = str | Sequence[str]

_PLACE = "pol_place"
_BYTES_PER_RECORD = 100


class Call:
    """Works on copies. The values of the user's own fields come back as the same objects."""

    def __init__(self, reviews: Reviews, text_field: Fields = (), lang: str | None = None, reads_text: bool = True):
        self.intake = Intake((), text_source(text_field, lang), reads_text)
        self.frame = None
        if isinstance(reviews, (str, Mapping)):
            reviews = [reviews]
        elif not isinstance(reviews, (list, tuple)):
            from polcli.api.frames import as_frame  # Narwhals is slow to import

            self.frame = as_frame(reviews)
        if not self.frame and (isinstance(reviews, (bytes, PathLike)) or not isinstance(reviews, Iterable)):
            kind = type(reviews).__name__
            raise UsageError(f"{kind} is not reviews. Give texts, mappings or a frame; for a file, use import_reviews.")
        self.originals = self.frame.records() if self.frame else _as_records(reviews)
        self.intake.pieces = _blocks(self.originals, numbered=True)

    def unnumbered(self) -> Iterator[Block]:
        """The blocks, for a step that writes no records back."""
        self.intake.pieces = _blocks(self.originals, numbered=False)
        return self.intake.blocks()

    def stream(self, step: Step) -> Records:
        return self.results(self.intake.blocks(step))

    def results(self, blocks: Iterable[Block], rewrites_text: bool = False, columns: Sequence[str] = ()) -> Records:
        records, places, rewritten = [], [], set[str]()
        for block in blocks:
            for record in block.records:
                places.append(value_of(record, _PLACE))
                del record[_PLACE]
                original = self.originals[places[-1]]
                new_fields = self.intake.source.fields_of(record) if rewrites_text else ()
                new_fields = tuple([name if name in record else name.partition(".")[0] for name in new_fields])
                rewritten.update(new_fields)
                name: str
                for name in record:
                    is_ours = name.startswith(PREFIX) or name in new_fields
                    record[name] = value_of(record, name) if is_ours else original[name]
                records.append(record)
        return self.frame.with_results(records, places, rewritten, columns) if self.frame else records

    def rows(self, rows: list[Record]) -> Records:
        """Results that are not the reviews."""
        return self.frame.of_rows(rows) if self.frame else rows


def _as_records(reviews: Iterable[object]) -> list[Mapping[str, Any]]:
    records: list[Any] = []
    for review in reviews:
        if type(review) is str or not (type(review) is dict or isinstance(review, Mapping)):
            review = {DEFAULT_TEXT_FIELDS[0]: review}
        for name in review:
            if type(name) is not str:
                review = _with_plain_names(review, len(records) + 1)
                break
        records.append(review)
    return records


def _with_plain_names(review: Mapping[Any, Any], number: int) -> Record:
    if not all(isinstance(name, str) for name in review):
        raise InputError(f"<records>:{number}: a field's name is not a string. Rename it.")
    return {plain(name): value for name, value in review.items()}


def _blocks(originals: Sequence[Mapping[str, Any]], numbered: bool) -> Iterator[Block]:
    records: list[Record] = []
    size = 0
    for place, original in enumerate(originals):
        records.append({**original, _PLACE: place} if numbered else dict(original))
        size += _BYTES_PER_RECORD
        for value in original.values():
            size += len(value) if type(value) is str else 0
        if size >= BLOCK_BYTES or place == len(originals) - 1:
            yield Block(records, "<records>", range(place + 2 - len(records), place + 2))
            records, size = [], 0
