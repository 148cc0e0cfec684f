"""Read a table of verdicts, and write each into the records that have its text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from polcli.errors import warn
from polcli.records.block import Block, Record
from polcli.records.fields import CHANCE, VERDICT
from polcli.records.headers import spelled_as_in
from polcli.records.identity import id_of
from polcli.records.jsonl import parse
from polcli.records.nested import flattened
from polcli.records.tables.columns import text_columns
from polcli.records.tables.importer import table_lines
from polcli.records.texts import TextSource, text_of
from polcli.records.verdicts import read_chances, read_verdicts, text_key
from polcli.settings import Paths, paths_of

_FEWEST_LETTERS_LEFT = 12  # to know a text by, once its emoji are lost


@dataclass(eq=False)
class Row:
    place: str
    record: Record
    verdict: str | None
    chance: float | None


def read_rows(path: Path) -> list[Row]:
    rows: list[Row] = []
    for block in map(parse, table_lines(path, VERDICT)):
        for record in block.records:
            for name in (VERDICT, CHANCE):
                record[name] = record.pop(spelled_as_in(record, name) or name, None)
        places = (f"{block.source}:{line}" for line in block.lines)
        rows += map(Row, places, block.records, read_verdicts(block), read_chances(block), strict=True)
    return rows


def _as_old_csv_has_it(key: str) -> str:
    """Excel's plain CSV has a "?" or two for each character that Windows-1252 lacks."""
    return "?".join(filter(None, key.encode("cp1252", "replace").decode("cp1252").split("?")))


class _Index:
    """The rows by their text, for records with these text fields."""

    def __init__(self, rows: list[Row], fields: tuple[str, ...]) -> None:
        names = {name for row in rows for name, _ in flattened(row.record)}
        self.fields = [field for field in fields if spelled_as_in(names, field)]
        columns = [str(spelled_as_in(names, field)) for field in self.fields]
        if fields[-1] not in self.fields:  # the table calls its text something else
            columns = list(text_columns([row.record for row in rows], rows[0].place.rpartition(":")[0]))
            self.fields = list(fields[-len(columns) :])
            columns = columns[-len(self.fields) :]
        self._exact, self._damaged = defaultdict[str, list[Row]](list), defaultdict[str, list[Row]](list)
        keys = [_key(row.record, columns) for row in rows]
        is_old_csv = all(key == key.encode("cp1252", "replace").decode("cp1252") for key in keys)
        for row, key in zip(rows, keys, strict=True):
            self._exact[key].append(row)
            if is_old_csv and "?" in key:
                self._damaged[_as_old_csv_has_it(key)].append(row)

    def rows_for(self, record: Record) -> list[Row]:
        key = _key(record, self.fields)
        if key in self._exact or not self._damaged or key.isascii():
            return self._exact.get(key, []) if key else []
        left = _as_old_csv_has_it(key)
        rows = self._damaged.get(left, [])
        return rows if len(left) >= _FEWEST_LETTERS_LEFT else _with_id_of(record, rows)


def _key(record: Record, fields: Iterable[str]) -> str:
    return "".join(text_key(text_of(record, field)) for field in fields)


def _with_id_of(record: Record, rows: list[Row]) -> list[Row]:
    own = rows and id_of(record)
    return [row for row in rows if own and id_of(row.record) == own]


class RowFinder:
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self._indexes: dict[tuple[str, ...], _Index] = {}

    def rows_in(self, block: Block, source: TextSource) -> Iterator[tuple[int, list[Row]]]:
        """Each record's index, with the rows that have its text, if there are any."""
        for index, fields in enumerate(source.fields_by_record(block) if self._rows else ()):
            if fields not in self._indexes:
                self._indexes[fields] = _Index(self._rows, fields)
            if rows := self._indexes[fields].rows_for(block.records[index]):
                yield index, rows


class VerdictFiles:
    """Made before the input is read, so that a bad file fails at once."""

    def __init__(self, paths: Paths | None) -> None:
        self._rows: list[Row] = []
        for path in paths_of(paths, "--verdicts"):
            self._rows += (answered := [row for row in read_rows(path) if row.verdict])
            if not answered:
                warn(f'{path}: no verdict yet. Fill in "{VERDICT}", and save the file.')
        self._finder = RowFinder(self._rows)
        self._matched = set[Row]()
        self._clashes: dict[Row, Row] = {}

    def attached(self, blocks: Iterable[Block], source: TextSource) -> Iterator[Block]:
        """At the end, it warns of the verdicts that it could not use."""
        for block in blocks:
            for index, rows in self._finder.rows_in(block, source):
                self._attach(block.records[index], rows)
            yield block
        if lost := [row for row in self._rows if row not in self._matched]:
            warn(f"{lost[0].place}: no review has this text{_others(lost)}, so the verdict is not used. Check the row.")
        if clashes := list(self._clashes.items()):
            first, second = clashes[0]
            warn(
                f"{second.place}: {second.verdict}, but {first.place} calls the same text {first.verdict}"
                f"{_others(clashes)}. Each stands only for a review with its own id. Mend one."
            )

    def _attach(self, record: Record, rows: list[Row]) -> None:
        self._matched.update(rows)
        if other := next((row for row in rows if row.verdict != rows[0].verdict), None):
            self._clashes[rows[0]] = other
            verdicts = {row.verdict for row in _with_id_of(record, rows)}
            rows = [row for row in rows if {row.verdict} == verdicts]
        if rows:
            # A text that was drawn twice stands for twice as many.
            weight = sum(1 / row.chance for row in rows if row.chance)
            record[VERDICT], record[CHANCE] = rows[0].verdict, float(f"{1 / weight:.9g}") if weight else None


def _others(faults: Sequence[object]) -> str:
    return f" ({len(faults):,} such rows)" * (len(faults) > 1)
