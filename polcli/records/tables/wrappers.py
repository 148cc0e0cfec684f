"""Find the reviews inside a JSON object that is none itself, such as {"status": "OK", "data": {"reviews": [...]}}."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from polcli.records.block import Record, decoded, is_nested
from polcli.records.fields import DEFAULT_TEXT_FIELDS, PREFIX
from polcli.records.headers import names_a_review, roles_of, side_of
from polcli.records.identity import id_of
from polcli.records.nested import as_object, flattened

_JUDGED_ITEMS = 20
_PROSE_WORDS = 4
# How plainly an object is a review.
_NOT_AT_ALL, _HAS_PROSE, _IS_NAMED = range(3)
_ITEMS = msgspec.json.Decoder(list[msgspec.Raw])


class Found(NamedTuple):
    name: str  # the path of a list of reviews
    plainness: int
    records: list[Record]


def _plainness(record: Mapping[str, Any], wanted: Sequence[str], depth: int = 1) -> int:
    """By its own fields, and those of the objects in it."""
    best = _NOT_AT_ALL
    for path, value in flattened(record, depth=4 - depth):
        name = path.rpartition(".")[2]
        if isinstance(value, str) and "reply" not in roles_of(path):
            if path in wanted or side_of(name) or (names_a_review(name) and {"review", "word"} & {*roles_of(name)}):
                return _IS_NAMED
            best = max(best, _HAS_PROSE * (len(value.split(maxsplit=_PROSE_WORDS)) > _PROSE_WORDS))
    return best


def _is_keyed(fields: Mapping[str, Any]) -> bool:
    """Whether its names are ids: {"101": {...}, "102": {...}}."""
    objects = [as_object(value) for value in list(fields.values())[:_JUDGED_ITEMS]]
    if not objects or any(each is None for each in objects):
        return False
    are_alike = len(objects) > 2 and len({frozenset(each) for each in objects}) == 1
    return are_alike or all(any(map(str.isdigit, name)) for name in fields)


def _members(value: Any, name: str) -> list[Record] | None:
    """Of a list of objects, or of an object of them by id."""
    if (fields := as_object(value)) is not None:
        keyed = ((key, as_object(item) or {}) for key, item in fields.items())
        return [item if id_of(item) else {"id": key} | item for key, item in keyed] if _is_keyed(fields) else None
    try:
        items = _ITEMS.decode(value) if type(value) is msgspec.Raw else value
    except msgspec.DecodeError:  # half an emoji
        items = decoded(value)
    if "review" in roles_of(name) and all(isinstance(decoded(item), str) for item in items[:_JUDGED_ITEMS]):
        return [{DEFAULT_TEXT_FIELDS[0]: item} for item in items]
    objects = [as_object(item) for item in items if decoded(item) is not None] if items and as_object(items[0]) else []
    return None if any(each is None for each in objects) else objects


def _lists(record: Mapping[str, Any], wanted: Sequence[str], path: str = "") -> Iterator[Found]:
    for name, value in record.items():
        if not is_nested(value) or name.startswith(PREFIX) or "reply" in roles_of(name):
            continue
        if (members := _members(value, name)) is None:
            yield from _lists(as_object(value) or {}, wanted, f"{path}{name}.")
        elif members or "review" in roles_of(name):
            yield _of_members(members, wanted, path + name)


def _of_members(members: list[Record], wanted: Sequence[str], name: str) -> Found:
    """They may be products, each with its reviews."""
    plainness = max((_plainness(each, wanted) for each in members[:_JUDGED_ITEMS]), default=_NOT_AT_ALL)
    if plainness < _IS_NAMED:
        inner = [(each, unwrapped(each, wanted)) for each in members]
        if any(found and found.plainness > plainness for _, found in inner):
            records = [with_parent(record, parent) for parent, found in inner if found for record in found.records]
            return Found(name, _IS_NAMED, records)
    return Found(name, _IS_NAMED if "review" in roles_of(name.rpartition(".")[2]) else plainness, members)


def with_parent(record: Record, parent: Mapping[str, Any]) -> Record:
    """A review keeps its product's plain fields, to be grouped by."""
    plain = {name: value for name, value in parent.items() if not is_nested(value)}
    return {**record, **{f"parent_{name}": value for name, value in plain.items()}}


def unwrapped(record: Mapping[str, Any], wanted: Sequence[str]) -> Found | None:
    """The reviews in it, from every list that holds them most plainly. None if it is a review itself."""
    if _is_keyed(record):
        return _of_members(_members(record, "") or [], wanted, "the keys")
    own = _plainness({name: value for name, value in record.items() if not _is_keyed(as_object(value) or {})}, wanted)
    lists = list(_lists(record, wanted)) if own < _IS_NAMED else []
    best = max((found.plainness for found in lists), default=-1)
    chosen = [found for found in lists if found.plainness == best]
    if not chosen or (own == _HAS_PROSE and best < _IS_NAMED) or (best == _NOT_AT_ALL and len(chosen) > 1):
        return None
    if own == _HAS_PROSE and id_of(dict(record)) and not any("review" in roles_of(found.name) for found in chosen):
        return None  # a post with its comments
    names = '" and "'.join(found.name for found in chosen[:5])
    return Found(names, best, [each for found in chosen for each in found.records])
