# cython: language_level=3
"""Some records, with where they came from."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import cython
import msgspec
import numpy as np

from polcli.arrays import Floats, Ints
from polcli.errors import InputError
from polcli.records.fields import PREFIX

# A value read from JSONL stays undecoded (msgspec.Raw), so it is written back exactly. Read it with value_of.
Record = dict[str, Any]
Say = Callable[[str], None]


_CONTAINERS = (list, dict, tuple, set, bytes, np.ndarray)
_RAW = msgspec.Raw
_BYTES_PER_FIELD = 20
_decode = msgspec.json.Decoder().decode


def value_of(record: Record, field: str) -> Any:
    return decoded(record.get(field))


@cython.ccall
def decoded(value: Any) -> Any:
    if type(value) is not _RAW:
        return value
    try:
        return _decode(value)
    except msgspec.DecodeError:  # half an emoji, or a number out of range
        return json.loads(bytes(value))


def is_nested(value: Any) -> bool:
    return memoryview(value)[0] in b"[{" if type(value) is _RAW else isinstance(value, _CONTAINERS)


def size_of(record: Record) -> int:
    """Roughly, in bytes of JSON."""
    return sum([_BYTES_PER_FIELD + (len(value) if isinstance(value, (str, _RAW)) else 0) for value in record.values()])


def is_missing(value: Any) -> bool:
    """None, or one of the ways in which NumPy and pandas spell it."""
    return value is None or (not isinstance(value, str) and str(value) in ("nan", "NaN", "<NA>", "NaT"))


class RecordError(InputError):
    """One line is at fault."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


@dataclass
class Block:
    records: list[Record]
    source: str
    lines: Sequence[int]
    texts: list[str] | None = None  # as TextSource has read them
    languages: list[str] | None = None  # as noted in the records

    def __len__(self) -> int:
        return len(self.records)

    def error(self, index: int, cause: str) -> RecordError:
        return RecordError(f"{self.source}:{self.lines[index]}: {cause}", self.lines[index])

    def subset(self, indices: Sequence[int] | Ints) -> Block:
        """The same record objects, not copies."""
        places = np.array(indices, dtype=np.intp)
        return Block(
            _at(self.records, places),
            self.source,
            (places + self.lines.start).tolist() if isinstance(self.lines, range) else _at(self.lines, places),
            self.texts and _at(self.texts, places),
            self.languages and _at(self.languages, places),
        )

    def has(self, field: str) -> bool:
        """Whether any record does."""
        record: dict[str, Any]
        for record in self.records:  # noqa: SIM110 (compiled, a loop is faster)
            if field in record:
                return True
        return False

    def values(self, field: str) -> list[Any]:
        found: list[Any] = []
        record: dict[str, Any]
        for record in self.records:
            found.append(decoded(record.get(field)))
        return found

    def numbers(self, field: str) -> Floats:
        """NaN where the field is null or missing."""
        values = self.values(field)
        for index, value in enumerate(values):
            if value is not None and (type(value) not in (int, float) or not -math.inf < value < 1e308):
                raise self.error(index, f'"{field}" must be a number or null, not {shown(value)}.')
        return np.array(values, dtype=np.float64)

    def require(self, field: str, remedy: str) -> None:
        for index, record in enumerate(self.records):
            if field not in record:
                raise self.error(index, f'no "{field}" field (found: {field_names(record)}). {remedy}')

    def write(self, field: str, values: Iterable[Any]) -> None:
        self.update({field: list(values)})

    def drop(self, fields: frozenset[str]) -> None:
        self.update({}, fields)

    def update(self, columns: dict[str, list[Any]], dropped: frozenset[str] = frozenset()) -> None:
        """In one pass, since a block's records don't fit in the processor's cache."""
        if {len(values) for values in columns.values()} - {len(self)}:
            raise ValueError(f"a column does not have {len(self)} values")
        fields, lists = list(columns), list(columns.values())
        records: list[Record] = self.records
        for index in range(len(records)):
            record: dict[str, Any] = records[index]
            if dropped and _has_any(record, dropped):
                for field in dropped:
                    record.pop(field, None)
            for number in range(len(fields)):
                column: list[Any] = lists[number]
                record[fields[number]] = column[index]


@cython.cfunc
def _has_any(record: dict[str, Any], fields: frozenset[str]) -> cython.bint:
    for field in record:  # noqa: SIM110 (compiled, a loop is faster)
        if field in fields:
            return True
    return False


def _at(values: Sequence[Any], places: Ints) -> list[Any]:
    listed: list[Any] = values if type(values) is list else list(values)
    indices: cython.Py_ssize_t[::1] = places.data
    return [listed[indices[number]] for number in range(len(indices))]


def shown(value: Any, most: int = 40) -> str:
    """A user's value, short and on one line, for a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= most else text[: most - 1] + "…"


def field_names(record: Record, most: int = 25) -> str:
    names = [name[:40] for name in record if not name.startswith(PREFIX)]
    return ", ".join(names[:most] + ["…"] * (len(names) > most)) or "none"
