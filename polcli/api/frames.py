"""pandas and Polars frames and series, to records and back."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import narwhals.stable.v2 as nw
from narwhals.exceptions import DuplicateError

from polcli.api.arguments import plain
from polcli.errors import InputError, UsageError
from polcli.records.block import Record
from polcli.records.fields import ASPECTS, DEFAULT_TEXT_FIELDS, LANG, PREFIX, TAGS, TEXT_FIELD, TOKENS

_ABSENT_IF_NULL = (TEXT_FIELD, LANG, TOKENS, TAGS)


def as_frame(reviews: object) -> Frame | None:
    try:
        wrapped = nw.from_native(reviews, pass_through=True, allow_series=True)
    except DuplicateError:
        raise InputError("<frame>: two columns have the same name. Rename one.") from None
    if isinstance(wrapped, nw.LazyFrame):
        raise UsageError("a lazy frame holds no reviews yet. Call collect() on it first.")
    if isinstance(wrapped, nw.Series):
        wrapped = wrapped.alias(DEFAULT_TEXT_FIELDS[0]).to_frame()
    return Frame(wrapped) if isinstance(wrapped, nw.DataFrame) else None


class Frame:
    def __init__(self, frame: nw.DataFrame[Any]) -> None:
        if odd := [name for name in frame.columns if not isinstance(name, str)]:
            raise InputError(f"<frame>: the name of column {odd[0]!r} is not a string. Rename it.")
        self._frame = frame

    def records(self) -> list[Record]:
        """Every kind of missing value becomes None. A note on the text that is missing is left out, as in JSONL."""
        records: list[Record] = [{} for _ in range(len(self._frame))]
        for name in map(plain, self._frame.columns):
            column = self._frame[name]
            is_note = name in _ABSENT_IF_NULL
            for record, value, is_null in zip(records, column.to_list(), column.is_null().to_list(), strict=True):
                if not (is_null and is_note):
                    record[name] = None if is_null else value.tolist() if hasattr(value, "tolist") else value
        return records

    def with_results(self, records: list[Record], places: list[int], rewritten: set[str], always: Sequence[str]) -> Any:
        """The rows at these places, with our fields and the `rewritten` ones from `records`.

        It has the columns `always` even if it has no row.
        """
        frame = self._frame if places == list(range(len(self._frame))) else self._frame[places]
        names = dict.fromkeys(
            name for record in records for name in record if name.startswith(PREFIX) or name in rewritten
        )
        names |= dict.fromkeys(always)
        frame = frame.drop([name for name in frame.columns if name.startswith(PREFIX) and name not in names])
        return frame.with_columns(self._column(name, records) for name in names).to_native()

    def of_rows(self, rows: list[Record]) -> Any:
        """A new frame of the same kind."""
        columns = {name: [row.get(name) for row in rows] for name in dict.fromkeys(chain.from_iterable(rows))}
        return nw.from_dict(columns, backend=self._frame.implementation).to_native()

    def _column(self, name: str, records: list[Record]) -> nw.Series[Any]:
        values, backend = [record.get(name) for record in records], self._frame.implementation
        # Polars would take the keys of the first mention for those of all.
        kind = _aspects_type(values) if name == ASPECTS and backend.is_polars() else None
        return nw.new_series(name, values, kind, backend=backend)


def _aspects_type(lists: list[Any]) -> nw.List:
    texts = ["term", "topic", "label"] + ["field"] * any("field" in item for items in lists for item in items or ())
    kinds = {"start": nw.Int64(), "end": nw.Int64(), "score": nw.Float64(), "implicit": nw.Boolean()}
    return nw.List(nw.Struct({**dict.fromkeys(texts, nw.String()), **kinds}))
