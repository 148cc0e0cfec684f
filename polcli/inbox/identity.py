"""Tell which review each record of an export is."""

import re
from collections import Counter
from collections.abc import Callable
from hashlib import blake2b
from typing import NamedTuple, Self

from polcli.records.block import Record, is_missing, is_nested, value_of
from polcli.records.fields import PREFIX, TEXT_FIELD
from polcli.records.identity import id_of
from polcli.records.verdicts import text_key

_ROW_NUMBER = re.compile(r"column_\d+|unnamed: 0|index")
_SHORTEST_DISTINCTIVE_TEXT, _SHORTEST_DISTINCTIVE_VALUE = 30, 3
_FEWEST_TO_DOUBT_IDS = 3


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


class Traits(NamedTuple):
    """What tells one record from another."""

    id: str | None
    content: str  # a digest of the user's fields, whatever their order, types and spacing
    text: str  # one of the text
    version: str  # one of the content, and of which fields are read
    is_distinctive: bool  # no other customer would have written the same

    @classmethod
    def of(cls, record: Record, text: str) -> Self:
        values = {}
        for name in record:
            value = value_of(record, name)
            plain = "" if is_missing(value) else str(value) if is_nested(value) else text_key(str(value)) or str(value)
            if plain.strip() and not (
                name.startswith(PREFIX) or (_ROW_NUMBER.fullmatch(name.lower()) and plain.isdigit())
            ):
                whole = str(value) if len(str(value)) > len(plain) + 4000 else plain  # the key is of its start alone
                values[name.casefold()] = whole.removesuffix(".0").casefold() if len(whole) < 7 else whole
        content, telling = (
            _digest(repr(sorted(values.items()))),
            sum(len(v) >= _SHORTEST_DISTINCTIVE_VALUE for v in values.values()),
        )
        is_distinctive = len(text) >= _SHORTEST_DISTINCTIVE_TEXT or telling > 1
        version = _digest(content + str(value_of(record, TEXT_FIELD)).casefold())
        return cls(id_of(record), content, _digest(text_key(text)), version, is_distinctive)


def keys_of(rows: list[Traits], known_text: Callable[[str], str | None]) -> list[str]:
    """For each record of one file. `known_text` gives the text's digest for a key that the ledger has."""
    uses_ids = _are_review_ids(rows, known_text)
    distinctive = [row for row in rows if row.is_distinctive]
    # A bare "Great" in a file that overlaps no earlier one is another customer's.
    is_all_new = bool(distinctive) and not any(known_text(f"{row.content}#0") for row in distinctive)
    keys, counts = [], Counter[str]()
    for row in rows:
        if uses_ids and row.id:
            keys.append(f"id {row.id}")
            continue
        while is_all_new and known_text(f"{row.content}#{counts[row.content]}"):
            counts[row.content] += 1
        keys.append(f"{row.content}#{counts[row.content]}")
        counts[row.content] += 1
    return keys


def _are_review_ids(rows: list[Traits], known_text: Callable[[str], str | None]) -> bool:
    """A column named "id" may be the product's, or may number the rows of each export afresh."""
    pairs = {(row.id, row.text) for row in rows if row.id}
    ids = [row.id for row in rows if row.id]
    if len(pairs) >= _FEWEST_TO_DOUBT_IDS and 2 * len(set(ids)) <= len(pairs):
        return False
    if ids not in ([str(number + first) for number in range(len(ids))] for first in (0, 1)):
        return True
    agree = [known == text for id_, text in pairs if (known := known_text(f"id {id_}"))]
    return len(agree) < _FEWEST_TO_DOUBT_IDS or 5 * sum(agree) >= len(agree)


def as_before(before: list[str], keys: list[str]) -> list[str]:
    """For a file that is read again: a row with the same content stays the same one among its copies."""
    if len(before) != len(keys):
        return keys
    pairs = zip(before, keys, strict=True)
    return [old if not new.startswith("id ") and new.split("#")[0] == old.split("#")[0] else new for old, new in pairs]


def edited(before: list[str], after: list[str]) -> list[str]:
    """Given the keys of two versions of one file: those of rows that were rewritten in place, or had been cut off.

    Rows that are merely gone stay, since an export may hold only the latest. So does all of a file with new content.
    """
    common = set(before) & set(after)
    if not common or 2 * len(common) < len(before) - 1:
        return []

    def places(keys: list[str]) -> dict[tuple[str, int], str]:
        """Each row that only one version has, by the last common row before it and its distance from that."""
        found, anchor, distance = {}, "", 0
        for key in keys:
            anchor, distance = (key, 0) if key in common else (anchor, distance + 1)
            if distance and not key.startswith("id "):
                found[anchor, distance] = key
        return found

    new = places(after)
    return [key for place, key in places(before).items() if place in new]
