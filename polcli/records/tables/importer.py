"""Any input to JSONL lines that say where their text is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice
from pathlib import Path

from polcli.errors import InputError, warn
from polcli.records.block import Record, Say, field_names, value_of
from polcli.records.fields import DEFAULT_TEXT_FIELDS, PREFIX, TEXT_FIELD, TOKENS
from polcli.records.headers import spelled_as_in
from polcli.records.jsonl import Lines, encode, parse
from polcli.records.nested import as_object, flattened, has_field
from polcli.records.sources import BLOCK_BYTES, BLOCK_LINES, MOST_RECORD_BYTES, STDIN, opened, source_name, too_long
from polcli.records.tables.columns import SAMPLE_ROWS, AmbiguousTextError, are_plainly_reviews, quoted, text_columns
from polcli.records.tables.formats import Hints, Placed, Table, read_tables

_ROW = re.compile(rb"[^\n]+")
_MOST_HELD_BYTES = 8 << 20


@dataclass(frozen=True)
class Importer:
    """A record's line number is the one that it has in its file."""

    hints: Hints = Hints()  # its `wanted` are the text fields that the call names
    preferred: tuple[str, ...] = ()  # a model's, which are taken if they are there
    finds_text: bool = True

    @classmethod
    def of(
        cls,
        text_fields: Sequence[str] | None = None,
        encoding: str | None = None,
        delimiter: str | None = None,
        say: Say = lambda note: None,
    ) -> Importer:
        return cls(Hints(tuple(text_fields or ()), encoding, delimiter, cache(say)))  # it says each thing once

    def read(self, paths: Sequence[Path] | None) -> Iterator[Lines]:
        """Files, folders or standard input."""
        for path in paths or [STDIN]:
            if path != STDIN and path.is_dir():
                from polcli.records.tables.folder import folder_records

                yield from self.lines_of(iter([Table(str(path), folder_records(path, self.hints.encoding))]))
            else:
                with opened(path) as file:
                    yield from self.lines_of(read_tables(file, source_name(path), self.hints))

    def lines_of(self, tables: Iterator[Table]) -> Iterator[Lines]:
        """Of one file."""
        left_out, has_read = list[InputError](), False
        for table in tables:
            pieces = _as_lines(table.records, table.source) if table.records else table.lines or iter(())
            held, sample = self._sample(pieces)
            try:
                fields = self._choose(sample, table) if sample else ()
            except InputError as error:
                if not table.is_optional or isinstance(error, AmbiguousTextError):
                    raise
                left_out.append(error)
                continue
            has_read = True
            yield from self._noted(chain(held, pieces), fields, sample, table.source)
        if left_out and not has_read:
            raise left_out[0]
        for fault in left_out:
            warn(f"left out {fault}")

    def _sample(self, pieces: Iterator[Lines]) -> tuple[list[Lines], list[Record]]:
        held, sample = list[Lines](), list[Record]()
        if not (self.finds_text or self.hints.wanted):
            return held, sample
        for lines in pieces:
            held.append(lines)
            first = b"\n".join(row[0] for row in islice(_ROW.finditer(lines.data), SAMPLE_ROWS - len(sample)))
            sample += parse(replace(lines, data=first + b"\n"), []).records
            # A stream is answered at once, if it is plain where its text is.
            known = self.hints.wanted or (*DEFAULT_TEXT_FIELDS, *self.preferred[-1:], TEXT_FIELD, TOKENS)
            is_plain = lines.is_last_for_now and any(has_field(record, name) for record in sample for name in known)
            if is_plain or len(sample) == SAMPLE_ROWS or sum(len(each.data) for each in held) > _MOST_HELD_BYTES:
                break
        return held, sample

    def _choose(self, sample: list[Record], table: Table) -> tuple[str, ...]:
        """Empty if the records can be left as they are."""
        names, wanted = dict.fromkeys(chain.from_iterable(sample)), self.hints.wanted
        if wanted:
            paths = names if all(name in names for name in wanted) else names | dict(chain(*map(flattened, sample)))
            fields = tuple(spelled_as_in(paths, name) or name for name in wanted)
            if (table.records or len(sample) < SAMPLE_ROWS) and paths.keys().isdisjoint(fields):
                raise _unseen(table.source, set(fields), sample)
        elif (
            (table.lines and (TEXT_FIELD in sample[0] or TOKENS in sample[0]))
            or value_of(sample[0], TEXT_FIELD)
            or self._is_preferred_in(sample)
        ):
            return ()
        elif table.lines and (
            (DEFAULT_TEXT_FIELDS[0] in names and not as_object(sample[0].get(DEFAULT_TEXT_FIELDS[0])))
            or all(name.startswith(PREFIX) for name in names)
        ):
            is_known = any(name.startswith(PREFIX) for name in names)  # an earlier command has chosen
            fields = DEFAULT_TEXT_FIELDS if is_known else text_columns(sample, table.source, DEFAULT_TEXT_FIELDS[0])
            if fields == DEFAULT_TEXT_FIELDS:
                return fields
        else:
            fields = _found(sample, table)
        if table.is_optional or (not wanted and (fields != DEFAULT_TEXT_FIELDS or len(names) > 1)):
            self.hints.say(f"text from {quoted(fields)}" + f" in {table.source}" * table.is_optional)
        return fields

    def _is_preferred_in(self, sample: list[Record]) -> bool:
        """A model's "text" is no choice of the user's."""
        is_chosen = self.preferred not in ((), DEFAULT_TEXT_FIELDS)
        return is_chosen and any(has_field(record, self.preferred[-1]) for record in sample)

    def _noted(
        self, pieces: Iterator[Lines], fields: tuple[str, ...], sample: list[Record], source: str
    ) -> Iterator[Lines]:
        unseen = {name for name in fields if self.hints.wanted and not any(has_field(each, name) for each in sample)}
        for lines in pieces:
            if unseen:
                records = parse(lines, []).records
                unseen = {name for name in unseen if not any(has_field(record, name) for record in records)}
            yield replace(lines, text_fields=fields, are_named=bool(self.hints.wanted))
        if unseen:
            raise _unseen(source, unseen, sample)


def _found(sample: list[Record], table: Table) -> tuple[str, ...]:
    fields = text_columns(sample, table.source)
    is_error = len(sample) == 1 and any(value_of(sample[0], name) for name in ("error", "errors"))
    if is_error and not are_plainly_reviews([{}], fields):
        raise InputError(f"{table.source}: a server's error, and no reviews. Get the export again.")
    if table.is_optional and not are_plainly_reviews(sample, fields):
        raise InputError(f"{table.source}: {quoted(fields)} seems to hold no reviews. If it does, give --text-field.")
    return fields


def _unseen(source: str, fields: set[str], sample: list[Record]) -> InputError:
    found = field_names(dict.fromkeys(name for record in sample for name, _ in flattened(record)))
    return InputError(
        f"{source}: no record has the text field {quoted(sorted(fields), 'or')} (found: {found}). Check --text-field."
    )


def table_lines(path: Path, column: str) -> list[Lines]:
    """A file that is read for one column, and need hold no review."""
    with opened(path) as file:
        tables = read_tables(file, source_name(path), Hints((column,)))
        pieces = list(Importer(finds_text=False).lines_of(tables))
    names = {name: None for lines in pieces for record in parse(lines).records for name in record}
    if names and not spelled_as_in(names, column):
        raise InputError(f'{path}: no "{column}" column (found: {field_names(names)}). Check the file.')
    return pieces


def _as_lines(records: Iterator[Placed], source: str) -> Iterator[Lines]:
    data, first, following = bytearray(), 1, 1
    for number, record in records:
        line = encode([record])
        if len(line) > MOST_RECORD_BYTES:
            raise too_long(f"{source}:{number}")
        if not data:
            first = following = max(number, following)
        if number > following:
            data += b"\n" * (number - following)  # blank lines keep the numbers right
            following = number
        data += line
        following += 1
        if len(data) >= BLOCK_BYTES or following - first >= BLOCK_LINES:
            yield Lines(bytes(data), source, first)
            data, first = bytearray(), following
    if data:
        yield Lines(bytes(data), source, first)
