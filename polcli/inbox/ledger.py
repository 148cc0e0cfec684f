"""All that pol-nightly knows, in one SQLite file, so that a run which is killed leaves each step done or undone."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from polcli.errors import InputError
from polcli.inbox.identity import Traits, edited, keys_of
from polcli.records.block import Block, Record
from polcli.records.fields import PREFIX
from polcli.records.jsonl import encode, parse_own
from polcli.records.sources import BLOCK_BYTES
from polcli.records.texts import TextSource

VERSION = 2
_MOST_COMPARED = 20
_SCHEMA = """
PRAGMA cache_size = -65536;  -- in kibibytes; new reviews land all over the indexes
CREATE TABLE IF NOT EXISTS reviews (
    key TEXT PRIMARY KEY, content TEXT, version TEXT, opening TEXT,
    modified INTEGER,  -- when its export was, in nanoseconds
    part TEXT,  -- its file in labelled/
    is_due INTEGER,  -- to be labelled, perhaps again
    results BLOB,  -- our fields, as JSON
    record BLOB
);
CREATE INDEX IF NOT EXISTS by_content ON reviews (content);
CREATE INDEX IF NOT EXISTS by_opening ON reviews (opening);
CREATE INDEX IF NOT EXISTS by_part ON reviews (part);
CREATE INDEX IF NOT EXISTS by_due ON reviews (is_due);
CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, digest TEXT, reading TEXT, keys TEXT);
CREATE TABLE IF NOT EXISTS stale_parts (part TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT);
CREATE TEMP TABLE incoming (record BLOB);
"""


class Export(NamedTuple):
    """A version of a file of the inbox."""

    name: str
    digest: str
    reading: str  # the options that it is read with
    modified: int
    part: str  # the file of labelled/ for its new and changed records


@contextmanager
def open_ledger(path: Path) -> Iterator[Ledger]:
    try:
        with closing(sqlite3.connect(path)) as database:
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
                raise InputError(f"{path}: of format {version}, newer than this polcli. Upgrade polcli.")
            database.executescript(_SCHEMA + f"PRAGMA user_version = {VERSION};" * (version != VERSION))
            yield Ledger(database)
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}. Make room on its disk, or restore it from a backup.") from None


def _name(name: str) -> bytes:
    """A file's name need not be valid text."""
    return name.encode(errors="surrogateescape")


class Ledger:
    """Changes count only within `with ledger.step():`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._run = database, database.execute

    def step(self) -> sqlite3.Connection:
        return self._database

    def note(self, name: str) -> str:
        return next(self._run("SELECT value FROM notes WHERE name = ?", [name]), [""])[0]

    def set_note(self, name: str, value: str) -> None:
        self._run("REPLACE INTO notes VALUES (?, ?)", [name, value])

    def has_file(self, name: str, digest: str, reading: str) -> bool:
        query = "SELECT 1 FROM files WHERE name = ? AND digest = ? AND reading = ?"
        return bool(self._run(query, [_name(name), digest, reading]).fetchone())

    def take_in(self, blocks: Iterable[Block], export: Export) -> list[str]:
        """Returns the key of each record."""
        self._run("DELETE FROM incoming")
        rows: list[Traits] = []
        for block in blocks:
            rows += map(Traits.of, block.records, TextSource().texts(block), strict=True)
            self._database.executemany("INSERT INTO incoming VALUES (?)", ([encode([r])] for r in block.records))
        earlier = self._run("SELECT digest, keys FROM files WHERE name = ?", [_name(export.name)]).fetchone()
        before, is_reread = json.loads(earlier[1]) if earlier else [], bool(earlier) and earlier[0] == export.digest
        keys = keys_of(rows, (parse_own(line)[0] for line in self._incoming()), self, is_reread)
        # Read again in another encoding, a row may look like another.
        for key in set(before) - set(keys) if is_reread else edited(before, keys, rows, self):
            if not (is_reread and key.startswith("id ")):
                self._remove(key)
        own = set() if is_reread else set(before)
        for key, row, line in zip(keys, rows, self._incoming(), strict=True):
            self._keep(key, row, line, export, key in own)
        if self._run("SELECT 1 FROM reviews WHERE is_due = 1").fetchone():
            self.set_note("must retrain", "yes")
        self._run("REPLACE INTO files VALUES (?, ?, ?, ?)", [_name(export.name), *export[1:3], json.dumps(keys)])
        return keys

    def _keep(self, key: str, row: Traits, line: bytes, export: Export, is_from_same_file: bool) -> None:
        insert = "INSERT OR IGNORE INTO reviews VALUES (?, ?, ?, ?, ?, ?, 1, NULL, ?)"
        values = (key, row.content, row.version, row.opening, export.modified, export.part, line)
        if not self._run(insert, values).rowcount:
            version, modified = self._run("SELECT version, modified FROM reviews WHERE key = ?", [key]).fetchone()
            # An older export that comes late must not undo an edit.
            if version != row.version and (modified <= export.modified or is_from_same_file):
                self._remove(key)
                self._run(insert, values)

    def _incoming(self) -> Iterator[bytes]:
        return (line for (line,) in self._run("SELECT record FROM incoming ORDER BY rowid"))

    def opening_of(self, key: str) -> str | None:
        return next(self._run("SELECT opening FROM reviews WHERE key = ?", [key]), [None])[0]

    def keys_with_content(self, content: str) -> list[str]:
        return [key for (key,) in self._run("SELECT key FROM reviews WHERE content = ? ORDER BY rowid", [content])]

    def with_opening(self, opening: str) -> Iterator[tuple[str, Record]]:
        rows = self._run(f"SELECT key, record FROM reviews WHERE opening = ? LIMIT {_MOST_COMPARED}", [opening])
        return ((key, parse_own(line)[0]) for key, line in rows.fetchall())

    def _remove(self, key: str) -> None:
        self._run("INSERT OR IGNORE INTO stale_parts SELECT part FROM reviews WHERE key = ?", [key])
        self._run("DELETE FROM reviews WHERE key = ?", [key])

    def __len__(self) -> int:
        return self._run("SELECT count(*) FROM reviews").fetchone()[0]

    def make_all_due(self) -> None:
        self._run("UPDATE reviews SET is_due = 1")
        self.set_note("must retrain", "yes")

    def _blocks(self, query: str, *values: str) -> Iterator[Block]:
        """The query gives a row's number, its record, and results or null. A block's lines are the numbers."""
        rows, size = [], 0
        for row in self._run(query, values):
            rows.append(row)
            if (size := size + len(row[1]) + 100) >= BLOCK_BYTES:
                yield _block(rows)
                rows, size = [], 0
        if rows:
            yield _block(rows)

    def unlabelled(self, where: str = "1") -> Iterator[Block]:
        return self._blocks(f"SELECT rowid, record, NULL FROM reviews WHERE {where} ORDER BY rowid")

    def labelled(self, part: str | None = None) -> Iterator[Block]:
        query = "SELECT rowid, record, results FROM reviews WHERE results NOTNULL"
        return (
            self._blocks(f"{query} AND part = ? ORDER BY rowid", part)
            if part
            else self._blocks(f"{query} ORDER BY rowid")
        )

    def save_results(self, block: Block, stays_due: bool = False) -> None:
        """Of those records that are due."""
        query = "SELECT rowid, part FROM reviews WHERE is_due = 1 AND rowid BETWEEN ? AND ?"
        parts = dict(self._run(query, [block.lines[0], block.lines[-1]]).fetchall())
        rows = [[_results(r), stays_due, n] for n, r in zip(block.lines, block.records, strict=True) if n in parts]
        self._database.executemany("UPDATE reviews SET results = ?, is_due = ? WHERE rowid = ?", rows)
        for part in dict.fromkeys(parts[number] for number in block.lines if number in parts):
            self.mark_part(part, is_stale=True)

    def keep_results(self, key: str, record: Record, part: str) -> None:
        """Those of an earlier release."""
        query = "UPDATE reviews SET results = ?, is_due = 0 WHERE key = ? AND part = ?"
        self._run(query, [_results(record), key, part])

    def parts(self) -> list[str]:
        return [part for (part,) in self._run("SELECT DISTINCT part FROM reviews")]

    def stale_parts(self) -> list[str]:
        """Those that have lost a record come before those that gained it, so it is never in two."""
        return [part for (part,) in self._run("SELECT part FROM stale_parts ORDER BY rowid")]

    def mark_part(self, part: str, is_stale: bool) -> None:
        self._run(
            "INSERT OR IGNORE INTO stale_parts VALUES (?)" if is_stale else "DELETE FROM stale_parts WHERE part = ?",
            [part],
        )


def _results(record: Record) -> bytes:
    return encode([{name: value for name, value in record.items() if name.startswith(PREFIX)}])


def _block(rows: list[tuple[int, bytes, bytes | None]]) -> Block:
    records = parse_own(b"".join(row[1] for row in rows))
    if rows[0][2]:
        results = parse_own(b"".join(row[2] or b"" for row in rows))
        theirs = ({name: value for name, value in record.items() if not name.startswith(PREFIX)} for record in records)
        records = [record | own for record, own in zip(theirs, results, strict=True)]
    return Block(records, "<ledger>", [row[0] for row in rows])
