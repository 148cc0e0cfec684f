"""Notice that the text is not where, or not in the language, that the call says."""

from collections import Counter
from typing import NamedTuple

from polcli.errors import InputError, warn
from polcli.records.block import Block, Record, field_names
from polcli.records.fields import TOKENS
from polcli.records.headers import side_of
from polcli.records.nested import has_field
from polcli.records.texts import TextSource
from polcli.text.identifier import Identifier
from polcli.text.language_counts import counted

_RECORDS_JUDGED = 300
_FEWEST_JUDGED = 20


class Sighting(NamedTuple):
    """What one block shows. It may be made in another process."""

    place: str  # of its first record
    wanted: tuple[str, ...]  # that record's text fields
    found: str  # and all its fields
    has_text: bool
    unseen: set[str]  # the fields that the call names, and no record has
    languages: Counter[str]

    @classmethod
    def of(cls, block: Block, source: TextSource) -> Sighting:
        records = block.records
        return cls(
            place=f"{block.source}:{block.lines[0]}",
            wanted=source.fields_of(records[0]),
            found=field_names(records[0]),
            has_text=any(TOKENS in r or _has_text(r, source.fields_of(r)) for r in records),
            unseen={field for field in source.fields if not any(has_field(record, field) for record in records)},
            languages=Counter(block.languages),
        )


class TextCheck:
    """A record may lack a text field; but not all of them."""

    def __init__(self) -> None:
        self.languages = Counter[str]()
        self._first: Sighting | None = None
        self._has_text = False
        self._unseen: set[str] = set()

    def add(self, sighting: Sighting) -> None:
        if self._first is None:
            self._first, self._unseen = sighting, sighting.unseen
        self._has_text |= sighting.has_text
        self._unseen &= sighting.unseen
        self.languages += sighting.languages

    @property
    def is_in_doubt(self) -> bool:
        """If the input ended here, the check would fail."""
        return self._first is not None and not self._has_text

    def finish(self) -> None:
        if (first := self._first) and (self._unseen or not self._has_text):
            names = " or ".join(f'"{name}"' for name in sorted(self._unseen or first.wanted[-1:]))
            raise InputError(
                f"{first.place}: no record has the text field {names} (found: {first.found}). "
                "Name it with --text-field."
            )


def _has_text(record: Record, fields: tuple[str, ...]) -> bool:
    """A title alone won't do."""
    return any(has_field(record, name) for name in fields if name == fields[-1] or side_of(name))


def check_given_language(texts: list[str], lang: str) -> None:
    """It wins, whatever the texts are in. But if most are in another, it is probably a slip."""
    found = Counter(Identifier([(lang, 1)]).languages(texts[:_RECORDS_JUDGED]))
    others = found - Counter({lang: found[lang]})
    if found.total() >= _FEWEST_JUDGED and others.total() > found[lang]:
        warn(
            f"--lang {lang} reads every text as that language, but the first {found.total()} have {counted(others)}. "
            "Leave it out to read each in its own."
        )
