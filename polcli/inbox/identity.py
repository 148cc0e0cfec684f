"""Tell which review each record of an export is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple, Protocol, Self

from polcli.records.block import Record, is_missing, value_of
from polcli.records.fields import PREFIX, TEXT_FIELD
from polcli.records.identity import id_of, names_an_id
from polcli.records.verdicts import text_key

_ROW_NUMBER = re.compile(r"column_\d+|unnamed: 0|index")
_NO_ID = re.compile(r"(?i)#?n/?a|null|none|unknown|-+|\d[.,]\d+e\+\d+")  # the last is what Excel leaves of a long one
_COUNT = re.compile(r"\d{1,4}")  # of stars or votes, which change
_OPENING, _SHORTEST_DISTINCTIVE_TEXT, _SHORTEST_DISTINCTIVE_VALUE = 200, 30, 3
_FEWEST_REPEATED_IDS, _FEWEST_CLASHING_IDS, _FEWEST_CLASHING_ROW_NUMBERS = 3, 10, 2
_LONGEST_RUN_OF_EDITS = 2


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


@lru_cache(256)
def _compared_names(names: tuple[str, ...]) -> list[tuple[str, str, bool]]:
    """The user's but for ids; each with its folded form, and whether it may number the rows."""
    kept = (name for name in names if not (name.startswith(PREFIX) or names_an_id(name)))
    return [(name, name.casefold(), bool(_ROW_NUMBER.fullmatch(name.lower()))) for name in kept]


def values_of(record: Record) -> dict[str, str]:
    """The user's fields but for ids, whatever their order, types, spacing and quotation marks."""
    values = {}
    for name, folded, numbers_rows in _compared_names(tuple(record)):
        if not is_missing(value := value_of(record, name)):
            plain = str(value).removesuffix(".0")
            plain = text_key(plain) + plain[8000:] if len(plain) > 5 else plain.strip().casefold()
            if plain and not (numbers_rows and plain.isdigit()):
                values[folded] = plain
    return values


class Traits(NamedTuple):
    """What tells one record from another."""

    id: str | None
    content: str  # a digest of its values
    version: str  # one of those, and of which fields are read
    opening: str  # of its text
    is_distinctive: bool  # no other customer would have written the same

    @classmethod
    def of(cls, record: Record, text: str) -> Self:
        values, own_id = values_of(record), id_of(record)
        content = _digest(repr(sorted(values.items())))
        telling = sum(len(value) >= _SHORTEST_DISTINCTIVE_VALUE for value in values.values())
        return cls(
            None if _NO_ID.fullmatch(own_id or "") else own_id and own_id.encode(errors="replace").decode(),
            content,
            _digest(content + str(value_of(record, TEXT_FIELD)).casefold()),
            text_key(text[: 2 * _OPENING].encode(errors="replace").decode())[:_OPENING],
            len(text) >= _SHORTEST_DISTINCTIVE_TEXT or telling > 1,
        )


class Known(Protocol):
    """The reviews so far."""

    def opening_of(self, key: str) -> str | None: ...

    def keys_with_content(self, content: str) -> list[str]: ...

    def with_opening(self, opening: str) -> Iterator[tuple[str, Record]]: ...


def _are_related(first: str, second: str) -> bool:
    """One text is the other, cut off or added to."""
    return first[:_SHORTEST_DISTINCTIVE_TEXT] in second or second[:_SHORTEST_DISTINCTIVE_TEXT] in first


def keys_of(rows: list[Traits], records: Iterator[Record], known: Known, is_reread: bool) -> list[str]:
    """For each record of one file."""
    uses_ids = _are_review_ids(rows, known)
    keys = [f"id {row.id}" if uses_ids and row.id else "" for row in rows]
    matches = {
        row.content: known.keys_with_content(row.content) for row, key in zip(rows, keys, strict=True) if not key
    }
    counts = defaultdict(int, {content: len(found) for content, found in matches.items()})
    distinctive = [row for row, key in zip(rows, keys, strict=True) if row.is_distinctive and not key]
    # A bare "Great" in a file that overlaps no earlier one is another customer's.
    overlaps = is_reread or not distinctive or any(matches[row.content] for row in distinctive)
    taken = set(keys)
    free = {content: (key for key in found if key not in taken) for content, found in matches.items()}
    for place, row in enumerate(rows):
        if not keys[place] and overlaps:
            keys[place] = next(free[row.content], "")
    taken.update(keys)
    for place, (row, record) in enumerate(zip(rows, records, strict=True)):
        keys[place] = keys[place] or _with_other_counts(row, record, known, taken)
        while not keys[place]:
            key, counts[row.content] = f"{row.content}#{counts[row.content]}", counts[row.content] + 1
            keys[place] = key if known.opening_of(key) is None else ""
        taken.add(keys[place])
    return keys


def _with_other_counts(row: Traits, record: Record, known: Known, taken: set[str]) -> str:
    """The key of the same long text, whose export has since gained a column or some votes; or empty."""
    for key, other in known.with_opening(row.opening) if len(row.opening) >= _SHORTEST_DISTINCTIVE_TEXT else ():
        ours, theirs = values_of(record), values_of(other)
        differing = [ours[name] for name in ours.keys() & theirs.keys() if ours[name] != theirs[name]]
        if key not in taken and all(map(_COUNT.fullmatch, differing)):
            return key
    return ""


def _are_review_ids(rows: list[Traits], known: Known) -> bool:
    """A column named "id" may be the product's, may number each export's rows, or may be another shop's."""
    pairs = {(row.id, row.opening) for row in rows if row.id}
    ids = {own_id for own_id, _ in pairs}
    if len(pairs) - len(ids) >= max(_FEWEST_REPEATED_IDS, len(pairs) / 10):
        return False
    earlier = ((known.opening_of(f"id {own_id}"), opening) for own_id, opening in pairs)
    agree = [_are_related(before, opening) for before, opening in earlier if before is not None]
    are_row_numbers = ids in ({str(number + first) for number in range(len(ids))} for first in (0, 1))
    fewest = _FEWEST_CLASHING_ROW_NUMBERS if are_row_numbers else _FEWEST_CLASHING_IDS
    return len(agree) < fewest or 5 * sum(agree) >= len(agree)


def edited(before: list[str], after: list[str], rows: list[Traits], known: Known) -> list[str]:
    """Given the keys of two versions of one file: those of rows that were rewritten in place, or had been cut off.

    Rows that are merely gone stay, since an export may hold only the latest. So does all of a file with new content.
    """
    common = set(before) & set(after)
    if not common or 2 * len(common) < len(before) - 1:
        return []

    def runs(keys: list[str]) -> dict[str, list[int]]:
        """The places of the rows that only one version has, by the last common row before them."""
        found, anchor = defaultdict[str, list[int]](list), ""
        for place, key in enumerate(keys):
            if key in common:
                anchor = key
            else:
                found[anchor].append(place)
        return found

    new, gone = runs(after), []
    for anchor, run in runs(before).items():
        for old, place in zip(run, new[anchor], strict=False):
            is_edit = len(run) <= _LONGEST_RUN_OF_EDITS or _are_related(
                known.opening_of(before[old]) or "\0", rows[place].opening
            )
            if is_edit and not after[place].startswith("id ") and not before[old].startswith("id "):
                gone.append(before[old])
    return gone
