"""The one loop that reads input, checks it, and hands each block to a step."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from polcli.errors import InputError
from polcli.records.block import Block, RecordError
from polcli.records.jsonl import Lines, parse
from polcli.records.outputs import stamp
from polcli.records.spool import Packed
from polcli.records.tables.notes import note_text
from polcli.records.texts import TextSource
from polcli.records.workers import Result, ordered_map
from polcli.settings import Kind, whole_number
from polcli.text.checks import Sighting, TextCheck

Step = Callable[[Block], object]
_MOST_JOBS = 256


@dataclass
class Intake:
    """An input, which can be read once. `reads_text` is for steps that need a text field."""

    pieces: Iterable[Lines | Block]
    source: TextSource = field(default_factory=TextSource)
    reads_text: bool = True
    skip_bad: Path | None = None  # the file that bad lines are added to; without one, a bad line is an error
    jobs: int = 1
    skipped: int = field(default=0, init=False)
    check: TextCheck = field(default_factory=TextCheck, init=False)

    def __post_init__(self) -> None:
        self.jobs = whole_number(self.jobs, "--jobs", 1, _MOST_JOBS)

    def map(self, work: Callable[[Block], Result]) -> Iterator[Result]:
        """The result for each block that has records, in order. With several jobs, `work` runs in other processes."""

        def read(piece: Lines | Block) -> tuple[list[Result], list[bytes], Sighting | None]:
            block, bad_lines = self._good_records(piece)
            sighting = self.check.look(block, self.source) if self.reads_text else None
            return [work(block)] if block.records else [], bad_lines, sighting

        has_records = False
        with self.skip_bad.open("ab") if self.skip_bad else nullcontext() as skip_file:
            for results, bad_lines, sighting in ordered_map(read, self.pieces, self.jobs):
                self.check.add(sighting)
                if skip_file and bad_lines:
                    skip_file.writelines(line + b"\n" for line in bad_lines)
                    skip_file.flush()
                    stamp(Path(skip_file.name), Kind.BAD_LINES)
                    self.skipped += len(bad_lines)
                has_records = has_records or bool(results)
                yield from results
        if self.skipped and not has_records:
            raise InputError(f"every line is bad; they are in {self.skip_bad}. Check the file.")
        self.check.finish()

    def with_results(self, step: Callable[[Block], Result]) -> Iterator[tuple[Block, Result]]:
        """Each block as `step` left it, and what that returned."""
        if self.jobs == 1:
            return self.map(lambda block: (block, step(block)))
        results = self.map(lambda block: (step(block), Packed.of(block)))
        return ((packed.block(), result) for result, packed in results)

    def blocks(self, step: Step = lambda block: None) -> Iterator[Block]:
        return (block for block, _ in self.with_results(step))

    def _good_records(self, piece: Lines | Block) -> tuple[Block, list[bytes]]:
        """And the bad lines, as they were."""
        bad: list[RecordError] = []
        block = piece if isinstance(piece, Block) else parse(piece, bad if self.skip_bad else None)
        if isinstance(piece, Lines) and piece.text_fields:
            note_text(block, piece.text_fields, piece.are_named, self.source)
        self.source.note(block)
        if self.reads_text:
            bad += self.source.read(block)
        if not bad:
            return block, []
        if isinstance(piece, Block) or not self.skip_bad:
            raise bad[0]
        faulty, originals = {error.line for error in bad}, piece.data.split(b"\n")
        good = [index for index, line in enumerate(block.lines) if line not in faulty]
        return block.subset(good), [originals[line - piece.first] for line in sorted(faulty)]
