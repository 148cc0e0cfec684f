# cython: language_level=3
"""JSONL bytes to records and back."""

import json
import re
from dataclasses import dataclass
from typing import Any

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
_IMPORT = "Mend the line; or, if the whole file is CSV, text or a JSON array, read it with pol-import."


@dataclass(frozen=True)
class Lines:
    """Whole lines of one input, not yet parsed."""

    data: bytes
    source: str
    first: int = 1
    is_last_for_now: bool = False  # a pipe has gone quiet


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
    codes = np.frombuffer(data, dtype=np.uint8)
    ends = np.flatnonzero(codes == ord("\n"))
    starts = np.append(0, ends[:-1] + 1)
    if not data.endswith(b"}\n") or (codes[starts] != ord("{")).any() or (codes[ends - 1] != ord("}")).any():
        return None
    openings = np.diff(np.searchsorted(np.flatnonzero(codes | 0x20 == ord("{")), ends), prepend=0)  # or brackets
    try:
        for line in np.flatnonzero(openings > MOST_NESTING).tolist():
            _check_nesting(data[starts[line] : ends[line]])
        if not data.isascii():
            data.decode()
        records: list[Record] = _DECODER.decode_lines(data)
    except (ValueError, msgspec.DecodeError):
        return None
    return records if len(records) == len(ends) else None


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
        if not line.isascii():
            line.decode()
        if len(line) > 2 * MOST_NESTING and (b"[" in line or line.find(b"{", 1) > 0):
            _check_nesting(line)
        return _DECODER.decode(line)
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text. pol-import reads other encodings, and spreadsheets.") from None
    except msgspec.DecodeError:
        return _parse_loosely(line.decode("utf-8-sig"))


def _check_nesting(line: bytes) -> None:
    if line.count(b"[") + line.count(b"{") > MOST_NESTING:
        marks = np.frombuffer(_STRING.sub(b"", line), dtype=np.uint8) | 0x20  # brackets become braces
        steps = (marks == ord("{")).view(np.int8) - (marks == ord("}")).view(np.int8)
        if np.cumsum(steps[steps != 0], dtype=np.int32).max(initial=0) > MOST_NESTING:
            raise ValueError(f"JSON nested more than {MOST_NESTING} deep. Flatten the record.")


def _parse_loosely(line: str) -> Record:
    """Read what Python programs write though JSON forbids it: NaN, which becomes null, and half an emoji."""
    if not line.lstrip().startswith("{"):
        raise ValueError(f"not a JSON object, which JSONL has on each line. {_IMPORT}")
    try:
        record = loads_exactly(line)
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise ValueError(f"{cause}. Mend the line, or go on without it with --skip-bad FILE.") from None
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
