"""One run of a command: its input, its output and its summary line."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

import typer

from polcli.cli.command import Output, printable
from polcli.cli.progress import Progress
from polcli.errors import InputError, UsageError
from polcli.records.atomic import check_writable
from polcli.records.block import Block, is_nested
from polcli.records.fields import LABEL, MIXED, NEGATIVE, POSITIVE
from polcli.records.intake import read_block
from polcli.records.jsonl import Lines, encode, parse
from polcli.records.sources import STDIN, read_lines
from polcli.records.spool import Packed
from polcli.records.texts import TextSource
from polcli.records.workers import Piece, Result, ordered_map
from polcli.text.checks import Sighting, TextCheck
from polcli.text.language import language

Step = Callable[[Block], None]
_Encoded = tuple[bytes, Counter[str | None]]
_EXPORT_SUFFIXES = (".csv", ".tsv", ".xlsx", ".gz")
_MOST_HELD_BYTES = 8 << 20


def _holds_reviews(path: Path) -> bool:
    """Someone who forgets an option's own file name gives it their first input instead."""
    if not (path.is_file() and path.stat().st_size):
        return False
    if path.suffix.lower() in _EXPORT_SUFFIXES:
        return True
    with path.open("rb") as file:
        first = Lines(file.readline(_MOST_HELD_BYTES), str(path))
    with suppress(InputError):
        # A skipped line may be valid JSON too, if its text is a list.
        return any(not any(map(is_nested, record.values())) for record in parse(first).records)
    return False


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
        self.source = TextSource(tuple(text_field or ()), lang and language(lang.lower()).code)
        self.lines: Iterable[Lines] = read_lines(self.files)
        self._name = Path(sys.argv[0]).name
        self._reads_text, self._gives_labels = reads_text, gives_labels
        self._quiet, self._jobs = quiet, jobs
        self._check = TextCheck()
        self.labels: Counter[str | None] = Counter()
        self._notes: list[str] = []
        self._skipped = 0
        self._resources = ExitStack()
        self._skip_path = skip_bad
        self._skip_file = self._open_skip_file(skip_bad) if skip_bad else None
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
        check_writable(path)
        return path

    def checked_model_path(self, path: Path | None) -> Path | None:
        if path and _holds_reviews(self.checked_output(path)):
            raise UsageError(f"--save-model {path}: that file holds data, which would be lost. Name the model's file.")
        return path

    def _open_skip_file(self, path: Path) -> BinaryIO:
        if _holds_reviews(self.checked_output(path)):
            raise UsageError(f"--skip-bad {path}: that file holds data. Name a file for the bad lines.")
        return self._resources.enter_context(path.open("ab"))

    def say(self, note: str) -> None:
        self._notes.append(note)

    def _summary(self) -> str:
        total = self.labels.total()
        counts = [f"{total:,} record{'s' * (total != 1)}"] * (total > 0 or not self._notes)
        if self._gives_labels and total:
            names = {POSITIVE: POSITIVE, NEGATIVE: NEGATIVE, MIXED: MIXED, None: "with no label"}
            counts[0] += ": " + ", ".join(
                f"{self.labels[key]:,} {name}" for key, name in names.items() if self.labels[key]
            )
        skipped = [f"bad lines: {self._skipped:,}, saved in {self._skip_path}"] * (self._skipped > 0)
        return "; ".join(counts + self._notes + skipped)

    def _tracked_lines(self) -> Iterator[Lines]:
        for lines in self.lines:
            self._progress.advance(lines)
            yield lines
        self._progress.working()

    def _read(self, step: Step | None, finish: Callable[[Block], Result], jobs: int) -> Iterator[Result]:
        def work(lines: Lines) -> tuple[Result, int, list[bytes], Sighting | None]:
            block, skipped = read_block(lines, self.source, self._reads_text, self._skip_file is not None)
            sighting = self._check.look(block, self.source) if self._reads_text else None
            if step and block.records:
                step(block)
            return finish(block), len(block), skipped, sighting

        total = 0
        for result, count, skipped, sighting in ordered_map(work, self._tracked_lines(), jobs):
            total += count
            self._check.add(sighting)
            if self._skip_file and skipped:
                self._skip_file.writelines(line + b"\n" for line in skipped)
                self._skip_file.flush()
                self._skipped += len(skipped)
            yield result
        if self._skipped and not total:
            raise InputError(f"every line is bad; they are in {self._skip_path}. If it is not JSONL, use pol-import.")
        self._check.finish()

    def blocks(self, step: Step | None = None) -> Iterator[Block]:
        """The input, after `step`."""
        if self._jobs == 1:
            return filter(len, self._read(step, lambda block: block, 1))
        return filter(len, map(Packed.block, self._read(step, Packed.of, self._jobs)))

    def _encoded(self, block: Block) -> _Encoded:
        return encode(block.records), Counter(block.values(LABEL) if self._gives_labels else {None: len(block)})

    def send(self, data: bytes) -> None:
        self._progress.make_way()
        Output.write(data)

    def _send_all(self, results: Iterable[_Encoded]) -> None:
        # While the text field or the language is in doubt, output is held back: it may all be for nothing.
        held: list[bytes] = []
        for data, labels in results:
            self.labels += labels
            held.append(data)
            if not self._check.is_in_doubt or sum(map(len, held)) > _MOST_HELD_BYTES:
                self.send(b"".join(held))
                held.clear()
        self.send(b"".join(held))

    def write(self, blocks: Iterable[Block]) -> None:
        self._send_all(map(self._encoded, blocks))

    def write_mapped(self, make: Callable[[Piece], Block], pieces: Iterable[Piece]) -> None:
        self._send_all(ordered_map(lambda piece: self._encoded(make(piece)), pieces, self._jobs))

    def stream(self, step: Step) -> None:
        """Apply `step` to each block as it arrives, and write it."""
        self._send_all(self._read(step, self._encoded, self._jobs))
