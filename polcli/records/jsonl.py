# cython: language_level=3
"""JSONL bytes to records and back."""

import json
import re
from dataclasses import dataclass
from typing import Any

import cython
import msgspec
import numpy as np

from polcli.errors import UpstreamError
from polcli.records.block import Block, Record, RecordError, value_of
from polcli.records.fields import ERROR

MOST_NESTING = 100

_DECODER = msgspec.json.Decoder(dict[str, msgspec.Raw])
_ENCODER = msgspec.json.Encoder(enc_hook=str)
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_SURROGATE = re.compile("[\ud800-\udfff]")
_REMEDY = "Mend the line, or go on without it with --skip-bad FILE."


@dataclass(frozen=True)
class Lines:
    """Whole lines of one input, not yet parsed."""

    data: bytes
    source: str
    first: int = 1
    is_last_for_now: bool = False  # a pipe has gone quiet
    text_fields: tuple[str, ...] = ()  # to be noted in the records
    are_named: bool = False  # by the call, and not found


def parse(lines: Lines, bad: list[RecordError] | None = None) -> Block:
    """Raises at a bad line, unless `bad` is there to collect the errors."""
    records = _parse_whole(lines.data)
    block = (
        _parse_by_line(lines, bad)
        if records is None
        else Block(records, lines.source, range(lines.first, lines.first + len(records)))
    )
    if block.has(ERROR):
        raise UpstreamError(str(next(value_of(record, ERROR) for record in block.records if ERROR in record)))
    return block


def _parse_whole(data: bytes) -> list[Record] | None:
    """In one call; or None unless each line is plainly one object, since that call can't say which line is at fault."""
    start: cython.Py_ssize_t = 0
    count = 0
    try:
        while start < len(data):
            end: cython.Py_ssize_t = data.find(b"\n", start)
            if end <= start or data[start] != ord("{") or data[end - 1] != ord("}"):
                return None
            _check_line(data, start, end)
            start, count = end + 1, count + 1
        records: list[Record] = _DECODER.decode_lines(data)
    except ValueError:
        return None
    return records if len(records) == count else None


def _parse_by_line(lines: Lines, bad: list[RecordError] | None) -> Block:
    block = Block([], lines.source, numbers := list[int]())
    for number, line in enumerate(lines.data.split(b"\n"), lines.first):
        if not line or line.isspace():
            continue
        try:
            block.records.append(_parse_line(line))
        except ValueError as cause:
            error = RecordError(f"{lines.source}:{number}: {cause}", number)
            if bad is None:
                raise error from None
            bad.append(error)
            continue
        numbers.append(number)
        if ERROR in block.records[-1]:
            break  # what follows an earlier command's failure is no fault of its own
    return block


def _parse_line(line: bytes) -> Record:
    try:
        _check_line(line, 0, len(line))
        return _DECODER.decode(line)
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text. Save the file as UTF-8, or give pol-import its --encoding.") from None
    except msgspec.DecodeError:
        return _parse_loosely(line.decode("utf-8-sig"))


@cython.cfunc
@cython.boundscheck(False)
@cython.wraparound(False)
def _check_line(data: bytes, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> None:
    """What the decoder does not, as it leaves the values undecoded: their encoding, and how deep they nest."""
    bits: cython.uchar = 0
    openings: cython.int = 0
    for index in range(start, end):
        byte: cython.uchar = data[index]
        bits |= byte
        openings += byte | 0x20 == ord("{")  # or a bracket
    if bits > 0x7F:
        data[start:end].decode()
    if openings > MOST_NESTING:
        marks = np.frombuffer(_STRING.sub(b"", data[start:end]), dtype=np.uint8) | 0x20
        steps = (marks == ord("{")).view(np.int8) - (marks == ord("}")).view(np.int8)
        if np.cumsum(steps[steps != 0], dtype=np.int32).max(initial=0) > MOST_NESTING:
            raise ValueError(f"JSON nested more than {MOST_NESTING} deep. Flatten the record.")


def _parse_loosely(line: str) -> Record:
    """Read what Python programs write though JSON forbids it: NaN, which becomes null, and half an emoji."""
    if not line.lstrip().startswith("{"):
        raise ValueError(f"not a JSON object, which JSONL has on each line. {_REMEDY}")
    try:
        record = loads_exactly(line)
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise ValueError(f"{cause}. {_REMEDY}") from None
    return {name: msgspec.Raw(_encode_loosely(value)) for name, value in record.items()}


def loads_exactly(text: str) -> Any:
    """Parse JSON, leaving each fraction as it was spelled."""
    return json.loads(text, parse_constant=lambda name: None, parse_float=msgspec.Raw)


def _encode_loosely(value: Any) -> bytes:
    if isinstance(value, dict):
        return b"{%s}" % b",".join(_encode_loosely(str(k)) + b":" + _encode_loosely(v) for k, v in value.items())
    if isinstance(value, list):
        return b"[%s]" % b",".join(map(_encode_loosely, value))
    if isinstance(value, str) and _SURROGATE.search(value):
        return json.dumps(value).encode()
    return _ENCODER.encode(value)


def encode(records: list[Record]) -> bytes:
    try:
        return _ENCODER.encode_lines(records)
    except UnicodeEncodeError:
        return b"".join(_encode_loosely(record) + b"\n" for record in records)


def parse_own(data: bytes) -> list[Record]:
    """Read back what `encode` wrote, which needs no checks."""
    try:
        return _DECODER.decode_lines(data)
    except msgspec.DecodeError:
        return parse(Lines(data, "<spool>")).records
