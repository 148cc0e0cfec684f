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
from polcli.records.workers import ordered_map
from polcli.settings import Kind, whole_number
from polcli.text.checks import Sighting, TextCheck, check_given_language
from polcli.text.identifier import Identifier
from polcli.text.reader import languages_of

Step = Callable[[Block], object]
_MOST_JOBS = 256


class _LanguageTeller:
    def __init__(self, source: TextSource, is_wanted: bool) -> None:
        self._source, self._is_wanted, self._identifier = source, is_wanted, Identifier(source.learned)
        self.is_opening = is_wanted and not self._identifier.is_settled

    def tell(self, block: Block) -> None:
        if self._is_wanted:
            self._identifier.see(languages_of(block, self._source, self._identifier))
        if self.is_opening and self._source.lang:
            check_given_language(self._source.texts(block), self._source.lang)
        self.is_opening &= not (self._source.lang or self._identifier.is_settled)


@dataclass
class Intake:
    """An input, which can be read once. `reads_text` is for steps that need a text field."""

    pieces: Iterable[Lines | Block]
    source: TextSource = field(default_factory=TextSource)
    reads_text: bool = True
    skip_bad: Path | None = None  # the file that bad lines are added to; without one, a bad line is an error
    jobs: int = 1
    tells_languages: bool = True  # where it reads the text
    skipped: int = field(default=0, init=False)
    check: TextCheck = field(default_factory=TextCheck, init=False)

    def __post_init__(self) -> None:
        self.jobs = whole_number(self.jobs, "--jobs", 1, _MOST_JOBS)

    def map[Result](self, work: Callable[[Block], Result]) -> Iterator[Result]:
        """The result for each block that has records, in order. With several jobs, `work` runs in other processes."""

        teller = _LanguageTeller(self.source, self.reads_text and self.tells_languages)

        def read(piece: Lines | Block) -> tuple[list[Result], list[bytes], Sighting | None]:
            block, bad_lines = self._good_records(piece)
            if not block.records:
                return [], bad_lines, None
            teller.tell(block)
            sighting = Sighting.of(block, self.source) if self.reads_text else None
            return [work(block)], bad_lines, sighting

        def read_all() -> Iterator[tuple[list[Result], list[bytes], Sighting | None]]:
            """The opening is read in this process, so that every worker leans on the same texts."""
            pieces = iter(self.pieces)
            while teller.is_opening and (piece := next(pieces, None)) is not None:
                yield read(piece)
            yield from ordered_map(read, pieces, self.jobs)

        has_records = False
        with self.skip_bad.open("ab") if self.skip_bad else nullcontext() as skip_file:
            for results, bad_lines, sighting in read_all():
                if sighting:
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

    def with_results[Result](self, step: Callable[[Block], Result]) -> Iterator[tuple[Block, Result]]:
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
