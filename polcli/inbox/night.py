"""One run of pol-nightly. Each step leaves the ledger saying what is still to do."""

import hashlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from polcli.errors import InputError, UsageError
from polcli.inbox.ledger import Export, Ledger, open_ledger
from polcli.inbox.migration import migrate
from polcli.records.atomic import replacing
from polcli.records.block import Block
from polcli.records.headers import spelled_as_in
from polcli.records.jsonl import encode
from polcli.records.nested import flattened
from polcli.records.outputs import check_output
from polcli.records.tables.folder import is_litter
from polcli.records.tables.importer import Importer
from polcli.records.texts import TextSource
from polcli.scorers.rules import Lexicons
from polcli.settings import Kind, Labelling, Reporting, Selection, Training, paths_of
from polcli.text.intake import Intake

_PATIENCE_SECONDS = 3600
_LONGEST_NAME = 200  # in bytes


@dataclass
class Night:
    inbox: Path
    state: Path
    importer: Importer = field(default_factory=Importer)
    source: TextSource = field(default_factory=TextSource)  # with the language
    lexicons: Lexicons = field(default_factory=Lexicons)
    training: Training = field(default_factory=Training)
    selection: Selection = field(default_factory=Selection)
    labelling: Labelling = field(default_factory=Labelling)
    report: Path | None = None
    reporting: Reporting = field(default_factory=Reporting)
    skip_bad: Path | None = None
    force: bool = False

    def run(self) -> list[str]:
        """Returns a line for each file that could not be read."""
        if not self.inbox.is_dir():
            raise UsageError(f"{self.inbox}: no such folder. Check the path.")
        if self.inbox.resolve() in (self.state.resolve(), self._labelled.resolve(), self._drafts.resolve()):
            raise UsageError("INBOX and STATE are one folder. Name two.")
        self._labelled.mkdir(parents=True, exist_ok=True)
        check_output(self._model, Kind.MODEL, force=self.force)
        try:
            with FileLock(self.state / "lock", timeout=_PATIENCE_SECONDS), open_ledger(self.state / "ledger") as ledger:
                shutil.rmtree(self._drafts, ignore_errors=True)
                self._drafts.mkdir()
                try:
                    return self._work(ledger)
                finally:
                    shutil.rmtree(self._drafts, ignore_errors=True)
        except Timeout:
            raise InputError(f"another run has held {self.state / 'lock'} for an hour. Look for a stuck one.") from None

    @property
    def _labelled(self) -> Path:
        return self.state / "labelled"

    @property
    def _model(self) -> Path:
        return self.state / "model"

    @property
    def _drafts(self) -> Path:
        return self.state / ".drafts"

    def _work(self, ledger: Ledger) -> list[str]:
        recipe = self._recipe()
        migrate(self.state, ledger)
        faults = list(self._take_in(ledger))
        is_redone = recipe != (ledger.note("recipe") or Night(self.inbox, self.state)._recipe())
        if is_redone:
            with ledger.step():
                ledger.make_all_due()
                ledger.set_note("recipe", recipe)
                ledger.set_note("model is void", "yes")
        if len(ledger):
            self._label(ledger, keeps_model=bool(faults))
        self._write_parts(ledger)
        if self.report and len(ledger):
            self._refresh_report(ledger, self.report)
        return faults

    @cached_property
    def _option_files(self) -> list[Path]:
        ratio = Path(str(self.selection.ratio))
        given = [*self.lexicons.replacing, *self.lexicons.adding, *paths_of(self.training.verdicts, "--verdicts")]
        return [*given, *filter(None, [self.labelling.dictionary]), *[ratio] * ratio.is_file()]

    def _recipe(self) -> str:
        """It changes with any labelling option, and with the content of any file that one names."""
        options = [self.importer.hints.wanted, self.source.lang, self.training, self.selection, self.labelling]
        return repr([*map(_chosen, options), len(self.lexicons.replacing), *map(_digest, self._option_files)])

    def _take_in(self, ledger: Ledger) -> Iterator[str]:
        hints = self.importer.hints
        reading = repr((hints.wanted, hints.encoding, hints.delimiter))
        others = [self.state, self.report, self.skip_bad, self.reporting.topics, *self._option_files]
        not_reviews = {path.resolve() for path in others if path}
        paths = [p for p in self.inbox.iterdir() if not is_litter(p.name) and p.resolve() not in not_reviews]
        yield from (f"{path}: is a folder, and is not read. Move its files up." for path in paths if path.is_dir())
        for _, path in sorted((path.stat().st_mtime_ns, path) for path in paths if path.is_file()):
            try:
                if not ledger.has_file(path.name, digest := _digest(path), reading):
                    self._take_in_file(ledger, path, digest, reading)
            except (InputError, UsageError) as error:
                yield str(error)
            except OSError as error:
                yield f"{path}: {error.strerror or error}."

    def _take_in_file(self, ledger: Ledger, path: Path, digest: str, reading: str) -> None:
        def blocks() -> Iterator[Block]:
            # The ledger keeps the records as they came, since --lang may change.
            yield from Intake(self.importer.read([path]), skip_bad=self.skip_bad, tells_languages=False).blocks()

        name = path.name.encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore")
        try:
            with ledger.step():
                ledger.take_in(
                    blocks(), Export(path.name, digest, reading, path.stat().st_mtime_ns, f"{name}.{digest[:12]}.jsonl")
                )
                if _digest(path) != digest:
                    raise InputError(f"{path}: changed while it was read.")
        except InputError:
            if _digest(path) == digest:
                raise  # or else it is still being written, and the next run takes it

    def _intake(self, blocks: Iterator[Block]) -> Intake:
        """--text-field also holds for the records of files that have left the inbox, if they have those fields."""

        def noted(block: Block) -> Block:
            for record in block.records if wanted else ():
                names = record if all(name in record for name in wanted) else dict(flattened(record))
                if all(own := [spelled_as_in(names, name) for name in wanted]):
                    TextSource(tuple(map(str, own))).note(Block([record], block.source, [0]))
            return block

        wanted = self.importer.hints.wanted
        return Intake(map(noted, blocks), self.source)

    def _label(self, ledger: Ledger, keeps_model: bool) -> None:
        """With a bad file in the inbox, the old model stays, and labels the others."""
        has_model = self._model.exists() and not ledger.note("model is void")
        if has_model and not ledger.note("must retrain"):
            return
        from polcli.inbox.labelling import predict_new, retrain  # a night with no news needs neither

        if has_model:
            predict_new(ledger, self._intake(ledger.unlabelled("results ISNULL")), self._model, keeps_model)
        if not (has_model and keeps_model):
            settings = self.lexicons, self.training, self.selection, self.labelling
            retrain(ledger, self._intake(ledger.unlabelled()), self._model, self._drafts, *settings)

    def _write_parts(self, ledger: Ledger) -> None:
        lost = [part for part in ledger.parts() if not (self._labelled / part).exists()]
        for part in dict.fromkeys(ledger.stale_parts() + lost):
            if any(ledger.labelled(part)):
                with replacing(self._labelled / part, self._drafts) as file:
                    file.writelines(encode(block.records) for block in ledger.labelled(part))
            else:
                (self._labelled / part).unlink(missing_ok=True)
            with ledger.step():
                ledger.mark_part(part, is_stale=False)
                ledger.set_note("report", "")

    def _refresh_report(self, ledger: Ledger, path: Path) -> None:
        topics = self.reporting.topics
        recipe = repr([str(path.resolve()), _chosen(self.reporting), topics and _digest(topics)])
        if path.exists() and ledger.note("report") == recipe:
            return
        from polcli.reporting.figures import report_figures
        from polcli.reporting.page import encode_report

        blocks = Intake(ledger.labelled(), self.source).blocks()
        page = encode_report(report_figures(blocks, self.source, self.lexicons, self.reporting), self.reporting, path)
        with replacing(path) as file:
            file.write(page)
        with ledger.step():
            ledger.set_note("report", recipe)


def _chosen(options: object) -> str:
    """Without the defaults, so that a later release's new options change nothing."""
    if not is_dataclass(options):
        return repr(options)
    values = ((each, getattr(options, each.name)) for each in fields(options))
    return repr({each.name: str(value) for each, value in values if value != each.default and value not in ([], ())})


def _digest(path: Path) -> str:
    if path.is_dir():
        return "".join(_digest(file) for file in sorted(path.rglob("*")) if file.is_file())
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
