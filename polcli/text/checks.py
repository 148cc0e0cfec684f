"""Notice that the text is not where, or not in the language, that the call says."""

import re
from collections import Counter

from polcli.errors import InputError
from polcli.records.block import Block, field_names
from polcli.records.fields import TOKENS
from polcli.records.texts import TextSource
from polcli.text.language import language, language_codes

_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[a-z]")
_RECORDS_JUDGED = 300
_FEWEST_JUDGED = 20
_CHARACTERS_JUDGED = 300
_FEWEST_STOPWORDS = 3
_WORDS_THAT_NEED_STOPWORDS = 15


class TextCheck:
    """A record may lack a text field, or be in another language; but not all of them, or most."""

    def __init__(self) -> None:
        self._language = _LanguageCheck()
        self._has_seen_text = False
        self._first: tuple[str, tuple[str, ...], str] | None = None  # its place, its text fields, and all its fields
        self._named_but_unseen: set[str] = set()

    @property
    def lacks_text(self) -> bool:
        return self._first is not None and not self._has_seen_text

    def see(self, block: Block, source: TextSource) -> None:
        self._language.see(block, source)
        for record, line in zip(block.records, block.lines, strict=True):
            if self._first is None:
                self._first = f"{block.source}:{line}", source.fields_of(record), field_names(record)
                self._named_but_unseen = set(source.fields)
            self._has_seen_text |= TOKENS in record or not record.keys().isdisjoint(source.fields_of(record))
            self._named_but_unseen -= record.keys()
            if self._has_seen_text and not self._named_but_unseen:
                return

    def merge(self, other: "TextCheck") -> None:
        """Take in what another process saw."""
        if self._first is None:
            self._first, self._named_but_unseen = other._first, other._named_but_unseen
        if other._first is not None:
            self._has_seen_text |= other._has_seen_text
            self._named_but_unseen &= other._named_but_unseen

    def finish(self) -> None:
        if self._first is not None and (self._named_but_unseen or not self._has_seen_text):
            place, fields, found = self._first
            names = " or ".join(f'"{name}"' for name in sorted(self._named_but_unseen or fields))
            raise InputError(
                f"{place}: no record has the text field {names} (found: {found}). Name it with --text-field."
            )


class _LanguageCheck:
    """Judges the first records by their function words and their script."""

    def __init__(self) -> None:
        self._judged = 0
        self._foreign: Counter[str] = Counter()

    def see(self, block: Block, source: TextSource) -> None:
        if self._judged >= _RECORDS_JUDGED:
            return
        first = block.subset(range(min(len(block), _RECORDS_JUDGED - self._judged)))
        codes = language_codes()
        for record, text in zip(first.records, source.texts(first), strict=True):
            chosen = source.lang_of(record)
            self._judged += 1
            if chosen in codes and (other := _other_language(text[:_CHARACTERS_JUDGED].lower(), chosen, codes)):
                self._foreign[other] += 1
        if self._judged >= _FEWEST_JUDGED and 2 * self._foreign.total() > self._judged:
            likeliest = self._foreign.most_common(1)[0][0]
            remedy = f"Give --lang {likeliest}" if likeliest in codes else f"--lang offers {', '.join(codes)}"
            raise InputError(
                f"{block.source}: {self._foreign.total()} of the first {self._judged} records "
                f"are not in the chosen language. {remedy}."
            )


def _other_language(text: str, chosen: str, codes: list[str]) -> str | None:
    words = _WORD.findall(text)
    own = language(chosen).stopwords
    own_count = len(own.intersection(words))
    if 5 * own_count >= len(words):
        return None
    count, code = max((len(language(code).stopwords.intersection(words)), code) for code in codes)
    if count >= max(_FEWEST_STOPWORDS, 2 * own_count):
        return code
    has_other_script = 2 * len(_LATIN.findall(text)) < len("".join(words)) and any(map(_LATIN.match, own))
    if (has_other_script and not own_count) or len(words) >= _WORDS_THAT_NEED_STOPWORDS * (own_count + 1):
        return "unknown"
    return None
