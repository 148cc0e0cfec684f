"""Notice that the text is not where, or not in the language, that the call says."""

import re
from collections import Counter
from typing import NamedTuple

from polcli.errors import InputError
from polcli.records.block import Block, Record, field_names
from polcli.records.fields import TOKENS
from polcli.records.headers import side_of
from polcli.records.nested import has_field
from polcli.records.texts import TextSource
from polcli.text.language import language, language_codes

_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[a-z]")
_RECORDS_JUDGED = 300
_FEWEST_JUDGED = 20
_CHARACTERS_JUDGED = 300
_FEWEST_TELLING_WORDS = 2
_WORDS_THAT_NEED_STOPWORDS = 15
_CHOSEN, _UNKNOWN = "chosen", "unknown"


class Sighting(NamedTuple):
    """What one block shows. It may be made in another process."""

    place: str  # of its first record
    wanted: tuple[str, ...]  # that record's text fields
    found: str  # and all its fields
    has_text: bool
    unseen: set[str]  # the fields that the call names, and no record has
    languages: list[str]  # of the first records that are not blank


class TextCheck:
    """A record may lack a text field, or be in another language; but not all of them, or most."""

    def __init__(self) -> None:
        self._first: Sighting | None = None
        self._has_text = False
        self._unseen: set[str] = set()
        self._languages: list[str] = []
        self._looked_at = 0  # by this process

    def look(self, block: Block, source: TextSource) -> Sighting | None:
        if not block.records:
            return None
        records, languages = block.records, list[str]()
        if self._looked_at < _RECORDS_JUDGED:
            codes = language_codes()
            for record, text in zip(records, source.texts(block), strict=True):
                if len(languages) == _RECORDS_JUDGED:
                    break
                if text.strip() and (chosen := source.lang_of(record)) in codes:
                    languages.append(_language_of(text[:_CHARACTERS_JUDGED].lower(), chosen, codes))
            self._looked_at += len(languages)
        return Sighting(
            place=f"{block.source}:{block.lines[0]}",
            wanted=source.fields_of(records[0]),
            found=field_names(records[0]),
            has_text=any(TOKENS in r or _has_text(r, source.fields_of(r)) for r in records),
            unseen={field for field in source.fields if not any(has_field(record, field) for record in records)},
            languages=languages,
        )

    def add(self, sighting: Sighting | None) -> None:
        if sighting is None:
            return
        if self._first is None:
            self._first, self._unseen = sighting, sighting.unseen
        self._has_text |= sighting.has_text
        self._unseen &= sighting.unseen
        self._languages += sighting.languages[: _RECORDS_JUDGED - len(self._languages)]
        if len(self._languages) == _RECORDS_JUDGED:
            self._check_language()

    @property
    def _seems_foreign(self) -> bool:
        return len(self._languages) >= _FEWEST_JUDGED and 2 * self._languages.count(_CHOSEN) < len(self._languages)

    @property
    def is_in_doubt(self) -> bool:
        """If the input ended here, the check would fail."""
        return self._first is not None and (not self._has_text or self._seems_foreign)

    def finish(self) -> None:
        if (first := self._first) and (self._unseen or not self._has_text):
            names = " or ".join(f'"{name}"' for name in sorted(self._unseen or first.wanted[-1:]))
            raise InputError(
                f"{first.place}: no record has the text field {names} (found: {first.found}). "
                "Name it with --text-field."
            )
        self._check_language()

    def _check_language(self) -> None:
        if self._first and self._seems_foreign:
            foreign = Counter(code for code in self._languages if code != _CHOSEN)
            likeliest = foreign.most_common(1)[0][0]
            remedy = (
                f"--lang offers {', '.join(language_codes())}" if likeliest == _UNKNOWN else f"Give --lang {likeliest}"
            )
            raise InputError(
                f"{self._first.place}: {foreign.total()} of the first {len(self._languages)} texts "
                f"are not in the chosen language. {remedy}."
            )


def _has_text(record: Record, fields: tuple[str, ...]) -> bool:
    """A title alone won't do."""
    return any(has_field(record, name) for name in fields if name == fields[-1] or side_of(name))


def _language_of(text: str, chosen: str, codes: list[str]) -> str:
    """By function words and script. A text that is not plainly foreign is in the chosen language."""
    words = _WORD.findall(text)
    distinct = set(words)
    own = language(chosen).stopwords & distinct
    theirs, code = max(((language(code).stopwords & distinct, code) for code in codes), key=lambda x: len(x[0]))
    # Neighbouring languages share many words, which tell nothing.
    if len(theirs - own) >= max(_FEWEST_TELLING_WORDS, 2 * len(own - theirs) + 1):
        return code
    is_other_script = not own and 2 * len(_LATIN.findall(text)) < len("".join(words))
    if is_other_script and any(map(_LATIN.match, language(chosen).stopwords)):
        return _UNKNOWN
    return _UNKNOWN if len(words) >= _WORDS_THAT_NEED_STOPWORDS * (len(own) + 1) else _CHOSEN
