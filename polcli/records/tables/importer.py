"""Any input to JSONL lines whose records say where their text is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from pathlib import Path

from polcli.errors import InputError
from polcli.records.block import Block, Record, Say, field_names
from polcli.records.encoding import Utf8Stream
from polcli.records.fields import DEFAULT_TEXT_FIELDS, TEXT_FIELD, TOKENS
from polcli.records.jsonl import Lines, encode, parse
from polcli.records.sources import BLOCK_BYTES, MOST_RECORD_BYTES, STDIN, cut_lines, opened, source_name
from polcli.records.tables.columns import quoted, spelled_as_in, text_columns
from polcli.records.tables.delimited import delimiter_named
from polcli.records.tables.folder import folder_records
from polcli.records.tables.formats import read_input
from polcli.records.tables.grid import SAMPLE_ROWS, Placed
from polcli.records.texts import TextSource

_OWN_NOTES = frozenset({TEXT_FIELD, TOKENS})
_MOST_HELD_BYTES = 8 << 20


def import_lines(
    paths: Sequence[Path] | None,
    text_fields: Sequence[str] | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    say: Say = lambda note: None,
) -> Iterator[Lines]:
    """Read files, folders or standard input. A record's line number is the one that it has in its file."""
    wanted, delimiter = tuple(text_fields or ()), delimiter and delimiter_named(delimiter)
    say = cache(say)  # once, however many files are alike
    for path in paths or [STDIN]:
        notes = _TextNotes(source_name(path), wanted, say)
        if path != STDIN and path.is_dir():
            yield from _from_records(folder_records(path, encoding, say), notes)
        else:
            with opened(path) as file:
                content = read_input(file, path, wanted, encoding, delimiter, say)
                if isinstance(content, Utf8Stream):
                    yield from _from_jsonl(cut_lines(content, notes.source), notes)
                else:
                    yield from _from_records(content, notes)
        notes.check()


def table_lines(path: Path, column: str) -> Iterator[Lines]:
    """A file that is read for one column, and need hold no review."""
    with opened(path) as file:
        content = read_input(file, path, [column], None, None, lambda note: None)
        notes = _TextNotes(source_name(path), (), lambda note: None)
        pieces = list(
            cut_lines(content, notes.source) if isinstance(content, Utf8Stream) else _as_lines(content, notes)
        )
    names = {name: None for lines in pieces for record in parse(lines).records for name in record}
    if names and not spelled_as_in(names, column):
        raise InputError(f'{path}: no "{column}" column (found: {field_names(names)}). Give a file from pol-audit.')
    return iter(pieces)


class _TextNotes:
    """Chooses one input's text fields, and writes them into its records."""

    def __init__(self, source: str, wanted: tuple[str, ...], say: Say) -> None:
        self.source, self.wanted, self._say = source, wanted, say
        self._fields: tuple[str, ...] = ()
        self._note = b""
        self._found: Record = {}
        self._unseen: set[str] = set()

    def choose(self, sample: list[Record]) -> None:
        self._found = dict.fromkeys(chain.from_iterable(sample))
        self._fields = tuple(spelled_as_in(self._found, name) or name for name in self.wanted)
        self._fields = self._fields or text_columns(sample, self.source)
        self._unseen = set(self._fields).difference(self._found)
        if self._unseen.issuperset(self._fields):
            self.check()
        if self._fields != DEFAULT_TEXT_FIELDS:
            self._note = b"," + encode([{TEXT_FIELD: self._fields if self._fields[1:] else self._fields[0]}])[1:-1]
        if self._note or len(self._found) > 1:
            self._say(f"text from {quoted(self._fields)}")

    def added(self, record: Record, line: bytes) -> bytes:
        """The record's line with the note, which is cheaper to splice in than to encode."""
        if self._unseen:
            self._unseen.difference_update(record)
        if TEXT_FIELD in record or TOKENS in record:
            if self.wanted:
                TextSource(self._fields).note(Block([record], self.source, [0]))
                return encode([record])[:-1]
        elif record and self._note:
            return line.rstrip()[:-1] + self._note
        return line

    def check(self) -> None:
        if self._unseen:
            raise InputError(
                f"{self.source}: no record has the text field {quoted(sorted(self._unseen), 'or')} "
                f"(found: {field_names(self._found)}). Check --text-field."
            )


def _from_jsonl(pieces: Iterator[Lines], notes: _TextNotes) -> Iterator[Lines]:
    """Bad lines stay as they are, and where they are."""
    held: list[Lines] = []
    sample: list[Record] = []
    for lines in pieces:
        sample += parse(lines, []).records[: SAMPLE_ROWS - len(sample)]
        names = set(chain.from_iterable(sample))
        if not sample:
            yield lines
            continue
        held.append(lines)
        if not notes.wanted and not names.isdisjoint({*DEFAULT_TEXT_FIELDS, *_OWN_NOTES}):
            yield from chain(held, pieces)
            return
        is_enough = len(sample) == SAMPLE_ROWS or sum(len(each.data) for each in held) > _MOST_HELD_BYTES
        if is_enough or (notes.wanted and names.issuperset(notes.wanted)):
            break
    if sample:
        notes.choose(sample)
    for lines in chain(held, pieces):
        block, rows = parse(lines, []), lines.data.split(b"\n")
        for record, number in zip(block.records, block.lines, strict=True):
            rows[number - lines.first] = notes.added(record, rows[number - lines.first])
        yield replace(lines, data=b"\n".join(rows))


def _from_records(records: Iterator[Placed], notes: _TextNotes) -> Iterator[Lines]:
    sample = list(islice(records, SAMPLE_ROWS))
    if sample and (notes.wanted or _OWN_NOTES.isdisjoint(sample[0][1])):
        notes.choose([record for _, record in sample])
    return _as_lines(chain(sample, records), notes)


def _as_lines(records: Iterator[Placed], notes: _TextNotes) -> Iterator[Lines]:
    data, first, following = bytearray(), 1, 1
    for number, record in records:
        line = encode([record])[:-1]
        if len(line) > MOST_RECORD_BYTES:
            raise InputError(
                f"{notes.source}:{number}: a record of more than {MOST_RECORD_BYTES >> 20} MB. Shorten it."
            )
        if number > following:
            data += b"\n" * (number - following)  # blank lines keep the numbers right
            following = number
        data += notes.added(record, line) + b"\n"
        following += 1
        if len(data) >= BLOCK_BYTES:
            yield Lines(bytes(data), notes.source, first)
            data, first = bytearray(), following
    if data:
        yield Lines(bytes(data), notes.source, first)
