"""Take over a STATE folder of format 1, which kept a copy of each version of each file in reviews/."""

import re
from itertools import chain
from pathlib import Path

from polcli.errors import InputError, warn
from polcli.inbox.ledger import Ledger
from polcli.records.block import Block
from polcli.records.tables.folder import is_litter
from polcli.records.tables.formats import Hints
from polcli.records.tables.importer import Importer
from polcli.text.intake import Intake

_COPY = re.compile(r"(.+)\.\d+-\d+\.jsonl", re.DOTALL)


def _blocks(path: Path) -> list[Block]:
    return list(Intake(Importer(Hints(jsonl_is_utf8=True), finds_text=False).read([path])).blocks())


def migrate(state: Path, ledger: Ledger) -> None:
    """Each review keeps its label. reviews/ is left as it is, and never read again."""
    if ledger.note("migrated"):
        return
    copies = sorted((state / "reviews").glob("*.jsonl"), key=lambda path: (path.stat().st_mtime_ns, path.name))
    with ledger.step():
        for copy in copies:
            name, labelled = (
                match[1] if (match := _COPY.fullmatch(copy.name)) else copy.name,
                state / "labelled" / copy.name,
            )
            ledger.mark_part(copy.name, is_stale=True)
            try:
                blocks = [] if is_litter(name) else _blocks(copy)
            except InputError as error:
                warn(f"left out {error}")
                continue
            keys = ledger.take_in(blocks, name, copy.name, "", copy.name)
            results = (
                chain.from_iterable(block.records for block in _blocks(labelled)) if labelled.exists() and keys else ()
            )
            for key, record in zip(keys, results, strict=False):
                ledger.keep_results(key, record, copy.name)
        ledger.set_note("must retrain", "yes" * ((state / "retrain").exists() or any(ledger.unlabelled("is_due = 1"))))
        ledger.set_note("migrated", "yes")
    for name in ("retrain", "draft") if copies else ():
        (state / name).unlink(missing_ok=True)
