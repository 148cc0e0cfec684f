"""Fill a new ledger from what STATE holds: a folder of format 1, or the labelled files of a ledger that was lost."""

import re
from itertools import chain
from pathlib import Path

from polcli.errors import InputError, warn
from polcli.inbox.ledger import Export, Ledger
from polcli.records.block import Block
from polcli.records.fields import DERIVED_FROM_TEXT
from polcli.records.tables.folder import is_litter
from polcli.records.tables.formats import Hints
from polcli.records.tables.importer import Importer
from polcli.text.intake import Intake

_PART = re.compile(r"(.+)\.(?:\d+-\d+|[0-9a-f]{12})\.jsonl", re.DOTALL)


def _blocks(path: Path) -> list[Block]:
    return list(
        Intake(Importer(Hints(jsonl_is_utf8=True), finds_text=False).read([path]), tells_languages=False).blocks()
    )


def migrate(state: Path, ledger: Ledger) -> None:
    """Each review keeps its label. Format 1 has a copy of each file in reviews/, which is left as it is."""
    if ledger.note("migrated"):
        return
    found = {path.name: path for name in ("labelled", "reviews") for path in (state / name).glob("*.jsonl")}
    with ledger.step():
        for copy in sorted(found.values(), key=lambda path: (path.stat().st_mtime_ns, path.name)):
            if match := _PART.fullmatch(copy.name):
                _take_over(ledger, copy, match[1], state / "labelled" / copy.name)
        ledger.set_note("must retrain", "yes" * ((state / "retrain").exists() or any(ledger.unlabelled("is_due = 1"))))
        ledger.set_note("migrated", "yes")
    for name in ("retrain", "draft") if found else ():
        (state / name).unlink(missing_ok=True)


def _take_over(ledger: Ledger, copy: Path, name: str, labelled: Path) -> None:
    try:
        blocks = [] if is_litter(name) else _blocks(copy)
        results = _blocks(labelled) if blocks and labelled.exists() else []
    except InputError as error:
        warn(f"left out {error}")
        return
    for block in blocks if copy == labelled else ():
        block.drop(DERIVED_FROM_TEXT)
    ledger.mark_part(copy.name, is_stale=True)
    keys = ledger.take_in(blocks, Export(name, copy.name, "", copy.stat().st_mtime_ns, copy.name))
    for key, record in zip(keys, chain.from_iterable(block.records for block in results), strict=False):
        ledger.keep_results(key, record, copy.name)
