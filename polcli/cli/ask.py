"""Ask a person for verdicts, a key for each."""

import os
import shutil
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from polcli.cli.command import printable
from polcli.errors import UsageError
from polcli.records.atomic import replacing
from polcli.records.block import Block, Record, value_of
from polcli.records.fields import MIXED, NEGATIVE, POSITIVE, VERDICT
from polcli.records.jsonl import encode, parse_own
from polcli.records.nested import has_field
from polcli.records.outputs import stamp
from polcli.records.tables.columns import text_columns
from polcli.records.tables.exporter import TABLE_SUFFIXES, export
from polcli.records.texts import TextSource, text_of
from polcli.records.verdicts import SKIP
from polcli.settings import Kind
from polcli.text.markup import one_line

_ANSWERS = {"p": POSITIVE, "n": NEGATIVE, "m": MIXED, "s": SKIP}
_UNDO, _QUIT = ("u", "\x7f", "\b"), ("q", "\x04", "")
_PROMPT = "[p]ositive  [n]egative  [m]ixed or neutral  [s]kip  [u]ndo  [q]uit: "
_MOST_SHOWN = 5000
_WIDEST = 100


@contextmanager
def keyboard(is_wanted: bool) -> Iterator[int]:
    """The terminal's descriptor, even if the records come down a pipe. It gives each key at once, and echoes none."""
    if not is_wanted:
        yield -1
        return
    try:
        import termios
        import tty

        terminal = os.dup(0) if os.isatty(0) else os.open("/dev/tty", os.O_RDONLY)
    except ImportError, OSError:
        raise UsageError("--ask needs a Unix terminal. Without it, pipe the sample to pol-export.") from None
    before = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSANOW)
        yield terminal
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, before)
        os.close(terminal)


def _key(terminal: int) -> str:
    """An arrow or function key sends several bytes, whose last may be one of our letters."""
    key = os.read(terminal, 1)
    if key == b"\x1b" and (key := os.read(terminal, 1)) in (b"[", b"O"):
        while (byte := os.read(terminal, 1)) and byte < b"@":
            pass
        return "\x1b"
    return key.decode("latin-1").lower()


class Interview:
    def __init__(self, path: Path, sample: list[Record], source: TextSource, quiet: bool) -> None:
        self._path, self._sample, self._source, self._quiet = path, sample, source, quiet

    def run(self, terminal: int) -> None:
        self._save()
        answered = [place for place, record in enumerate(self._sample) if value_of(record, VERDICT)]
        while len(answered) < len(self._sample):
            place = next(place for place, record in enumerate(self._sample) if not value_of(record, VERDICT))
            self._show(self._sample[place], len(answered) + 1)
            while (key := _key(terminal)) not in (*_ANSWERS, *_QUIT, *(_UNDO if answered else ())):
                pass
            if key in _QUIT:
                break
            if key in _UNDO:
                self._sample[answered.pop()][VERDICT] = None
            else:
                self._sample[place][VERDICT] = _ANSWERS[key]
                answered.append(place)
            self._save()
            typer.echo(_ANSWERS.get(key, "undone"), err=True)
        if not self._quiet:
            counts = f"{len(answered):,} of {len(self._sample):,} verdicts are in {self._path}"
            typer.echo("\n" + printable(f"pol-audit: {counts}; give it to pol-label with --verdicts"), err=True)

    def _show(self, record: Record, number: int) -> None:
        fields = self._source.fields_of(record)
        if not any(has_field(record, field) for field in fields):  # a spreadsheet has no note of them
            fields = text_columns(self._sample, str(self._path))
        width, lines = min(shutil.get_terminal_size().columns, _WIDEST), ["", f"{number} of {len(self._sample)}"]
        for field in fields:
            text = one_line(text_of(record, field)[: 2 * _MOST_SHOWN])
            lines += textwrap.wrap(printable(text[:_MOST_SHOWN] + "…" * (len(text) > _MOST_SHOWN)), width)
        typer.echo("\n".join([*lines, _PROMPT]), nl=False, err=True)

    def _save(self) -> None:
        data = encode(self._sample)
        if self._path.suffix.lower() in TABLE_SUFFIXES:
            copy = Block(parse_own(data), str(self._path), range(1, len(self._sample) + 1))
            export([copy], self._path, None, lambda note: None)
            stamp(self._path, Kind.SAMPLE)  # so that no export replaces it
        else:
            with replacing(self._path) as file:
                file.write(data)
