"""One run of a command: its input, its output and its summary line."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

import typer

from polcli.cli.command import Output, printable
from polcli.cli.progress import Progress
from polcli.errors import UsageError
from polcli.records.block import Block, RecordError, value_of
from polcli.records.fields import LABEL, MIXED, NEGATIVE, POSITIVE
from polcli.records.jsonl import Lines, encode, parse
from polcli.records.sources import STDIN, read_lines
from polcli.records.texts import TextSource
from polcli.records.workers import ordered_map
from polcli.text.checks import FieldCheck, LanguageCheck
from polcli.text.language import language

Step = Callable[[Block], None]
_MOST_HELD_BYTES = 8 << 20


class _Done(NamedTuple):
    data: bytes
    labels: Counter[str | None]
    skipped: list[bytes]
    field_check: FieldCheck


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
        if self.files == [STDIN] and os.isatty(0):
            raise UsageError("no input. Name a file, or pipe records in; --help says more.")
        self.source = TextSource(tuple(text_field or ()), lang and language(lang.lower()).code)
        self.lines: Iterable[Lines] = read_lines(self.files)
        self._name = Path(sys.argv[0]).name
        self._reads_text, self._gives_labels = reads_text, gives_labels
        self._quiet, self._jobs = quiet, jobs
        self._field_check, self._language_check = FieldCheck(), LanguageCheck()
        self._labels: Counter[str | None] = Counter()
        self._notes: list[str] = []
        self._skipped = 0
        self._resources = ExitStack()
        self._skip_path = skip_bad
        self._skip_file = self._resources.enter_context(self.checked_output(skip_bad).open("ab")) if skip_bad else None
        self._progress = self._resources.enter_context(Progress(self._name, self.files, quiet))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        self._resources.close()
        if error is None and not self._quiet and (summary := self._summary()):
            typer.echo(printable(f"{self._name}: {summary}"), err=True)
        return isinstance(error, BrokenPipeError)  # the reader has all that it wants

    def checked_output(self, path: Path) -> Path:
        if path.is_file() and any(file.is_file() and file.samefile(path) for file in self.files):
            raise UsageError(f"{path} is also an input, and would be lost. Name another file.")
        return path

    def say(self, note: str) -> None:
        self._notes.append(note)

    def _summary(self) -> str:
        total = self._labels.total()
        counts = [f"{total:,} record{'s' * (total != 1)}"] * (total > 0 or not self._notes)
        if self._gives_labels and total:
            names = {POSITIVE: POSITIVE, NEGATIVE: NEGATIVE, MIXED: MIXED, None: "with no label"}
            counts[0] += ": " + ", ".join(
                f"{self._labels[key]:,} {name}" for key, name in names.items() if self._labels[key]
            )
        skipped = [f"{self._skipped:,} bad lines skipped, and saved in {self._skip_path}"] * (self._skipped > 0)
        return "; ".join(counts + self._notes + skipped)

    def _parse(self, lines: Lines) -> tuple[Block, list[bytes]]:
        bad: list[RecordError] = []
        block = parse(lines, bad if self._skip_file else None)
        self.source.note(block)
        if self._reads_text and (faults := self.source.faults(block)):
            if not self._skip_file:
                raise faults[0]
            bad += faults
            faulty = {fault.line for fault in faults}
            block = block.subset([index for index, line in enumerate(block.lines) if line not in faulty])
        if self._reads_text:
            self._field_check.see(block, self.source)
            self._language_check.see(block, self.source)
        originals = lines.data.split(b"\n") if bad else []
        return block, [originals[line - lines.first] for line in sorted({error.line for error in bad})]

    def _save_skipped(self, lines: list[bytes]) -> None:
        if self._skip_file and lines:
            self._skip_file.writelines(line + b"\n" for line in lines)
            self._skip_file.flush()
            self._skipped += len(lines)

    def _tracked_lines(self) -> Iterator[Lines]:
        for lines in self.lines:
            self._progress.advance(lines)
            yield lines
        self._progress.working()

    def blocks(self) -> Iterator[Block]:
        for lines in self._tracked_lines():
            block, skipped = self._parse(lines)
            self._save_skipped(skipped)
            if block.records:
                yield block
        self._field_check.finish()

    def _count(self, block: Block) -> Counter[str | None]:
        if self._gives_labels:
            return Counter(value_of(record, LABEL) for record in block.records)
        return Counter({None: len(block)})

    def send(self, data: bytes) -> None:
        self._progress.make_way()
        Output.write(data)

    def write(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            self._labels += self._count(block)
            self.send(encode(block.records))

    def stream(self, step: Step) -> None:
        """Apply `step` to each block as it arrives, in several processes if asked."""

        def work(lines: Lines) -> _Done:
            block, skipped = self._parse(lines)
            if block.records:
                step(block)
            return _Done(encode(block.records), self._count(block), skipped, self._field_check)

        # Until a record shows the text field, output is held back: it may all be for nothing.
        held: list[bytes] = []
        for done in ordered_map(work, self._tracked_lines(), self._jobs):
            self._field_check.merge(done.field_check)
            self._save_skipped(done.skipped)
            self._labels += done.labels
            held.append(done.data)
            if self._field_check.has_seen_text or sum(map(len, held)) > _MOST_HELD_BYTES:
                self.send(b"".join(held))
                held.clear()
        self._field_check.finish()
        self.send(b"".join(held))
