"""One run of a command: its input, its output and its summary line."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Self

import typer

from polcli.cli.command import Output, printable
from polcli.cli.progress import Progress
from polcli.errors import UsageError, warn
from polcli.records.block import Block
from polcli.records.fields import LABEL, MIXED, NEGATIVE, POSITIVE
from polcli.records.jsonl import Lines, encode
from polcli.records.sources import STDIN
from polcli.records.tables.formats import Hints
from polcli.records.tables.importer import Importer
from polcli.records.texts import TextSource
from polcli.records.workers import ordered_map
from polcli.text.intake import Intake
from polcli.text.language_counts import counted, language_notes, split_by_offer
from polcli.text.reader import text_source

_Encoded = tuple[bytes, Counter[str | None]]
_MOST_HELD_BYTES = 8 << 20


class Job:
    """`reads_text` is for commands that need a text field, and `gives_labels` for those whose summary counts labels."""

    def __init__(
        self,
        files: list[Path] | None,
        text_field: list[str] | None = None,
        lang: str | None = None,
        skip_bad: Path | None = None,
        quiet: bool = False,
        jobs: int = 1,
        *,
        reads_text: bool = True,
        gives_labels: bool = True,
    ) -> None:
        self.files = files or [STDIN]
        if self.files == [STDIN] and (sys.stdin is None or sys.stdin.isatty()):
            raise UsageError("no input. Name a file, or pipe records in; --help says more.")
        self._name = Path(sys.argv[0]).name
        self._gives_labels, self._quiet = gives_labels, quiet
        self.labels: Counter[str | None] = Counter()
        self._notes: list[str] = []
        self._progress = Progress(self._name, self.files, quiet)
        self.intake = Intake((), text_source(None, lang), reads_text, skip_bad, jobs)
        hints = Hints(tuple(text_field or ()), say=cache(self.say), jsonl_is_utf8=True)
        self.importer = Importer(hints, finds_text=reads_text)
        self.read_from(self._imported())

    def _imported(self) -> Iterator[Lines]:
        """With the importer and the source as they are when the reading starts."""
        yield from replace(self.importer, preferred=self.source.default_fields).read(self.files)

    def read_exports(self, encoding: str | None, delimiter: str | None) -> None:
        """For a command that has these options. It takes JSONL in any encoding too."""
        self.importer = Importer.of(self.importer.hints.wanted, encoding, delimiter, self.say)

    @property
    def source(self) -> TextSource:
        return self.intake.source

    def read_from(self, pieces: Iterable[Lines]) -> None:
        def tracked() -> Iterator[Lines]:
            for lines in pieces:
                self._progress.advance(lines)
                yield lines
            self._progress.working()

        self.intake.pieces = tracked()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        self._progress.stop()
        if error is None:
            self._warn_of_unread()
        if error is None and not self._quiet and (summary := self._summary()):
            typer.echo(printable(f"{self._name}: {summary}"), err=True)
        return isinstance(error, BrokenPipeError)  # the reader has all that it wants

    def say(self, note: str) -> None:
        self._notes.append(note)

    def _warn_of_unread(self) -> None:
        """Or cron would mail nothing, though most labels are null."""
        offered, others = split_by_offer(self.intake.check.languages)
        if self._gives_labels and offered.total() < others.total() and 2 * self.labels[None] > self.labels.total():
            warn(f"most records have no label: there are no rules for {counted(others)}. Only a teacher reads them.")

    def _summary(self) -> str:
        total = self.labels.total()
        counts = [f"{total:,} record{'s' * (total != 1)}"] * (total > 0 or not self._notes)
        if self._gives_labels and total:
            names = {POSITIVE: POSITIVE, NEGATIVE: NEGATIVE, MIXED: MIXED, None: "with no label"}
            counts[0] += ": " + ", ".join(
                f"{self.labels[key]:,} {name}" for key, name in names.items() if self.labels[key]
            )
        skipped = [f"bad lines: {self.intake.skipped:,}, saved in {self.intake.skip_bad}"] * (self.intake.skipped > 0)
        return "; ".join(counts + language_notes(self.intake.check.languages) + self._notes + skipped)

    def _encoded(self, block: Block) -> _Encoded:
        return encode(block.records), Counter(block.values(LABEL) if self._gives_labels else {None: len(block)})

    def send(self, data: bytes) -> None:
        self._progress.make_way()
        Output.write(data)

    def _send_all(self, results: Iterable[_Encoded]) -> None:
        # While the text field is in doubt, output is held back: it may all be for nothing.
        held: list[bytes] = []
        for data, labels in results:
            self.labels += labels
            held.append(data)
            if not self.intake.check.is_in_doubt or sum(map(len, held)) > _MOST_HELD_BYTES:
                self.send(b"".join(held))
                held.clear()
        self.send(b"".join(held))

    def write(self, blocks: Iterable[Block]) -> None:
        self._send_all(map(self._encoded, blocks))

    def write_through(self, mapper: Callable[[Callable[[Block], _Encoded]], Iterable[_Encoded]]) -> None:
        """`mapper` applies a function to each finished block, in whichever process that is."""
        self._send_all(mapper(self._encoded))

    def write_mapped[Piece](self, make: Callable[[Piece], Block], pieces: Iterable[Piece]) -> None:
        self._send_all(ordered_map(lambda piece: self._encoded(make(piece)), pieces, self.intake.jobs))

    def stream[Result](
        self, step: Callable[[Block], Result], see: Callable[[Result], None] = lambda result: None
    ) -> None:
        """Apply `step` to each block as it arrives, and write it. `see` gets what that returned, in this process."""

        def results() -> Iterator[_Encoded]:
            for result, encoded in self.intake.map(lambda block: (step(block), self._encoded(block))):
                see(result)
                yield encoded

        self._send_all(results())
