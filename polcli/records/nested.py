"""Fields inside objects, named by a dotted path such as "review.text". A field with that very name comes first."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from polcli.records.block import Record, decoded, is_nested
from polcli.records.fields import PREFIX

ABSENT = object()
_DEEPEST = 4  # of the fields that are found unasked
_OBJECT = msgspec.json.Decoder(dict[str, msgspec.Raw])
_LIST = msgspec.json.Decoder(list[msgspec.Raw])


def as_object(value: Any) -> Any:
    """A mapping whose values may be undecoded; or None if it is no object."""
    if type(value) is not msgspec.Raw:
        return value if isinstance(value, Mapping) else None
    if memoryview(value)[0] != ord("{"):
        return None
    try:
        return _OBJECT.decode(value)
    except msgspec.DecodeError:  # half an emoji
        return decoded(value)


def as_list(value: Any) -> list[Any]:
    """Its items, which may be undecoded; or none if it is no list."""
    if type(value) is not msgspec.Raw:
        return value if isinstance(value, list) else []
    try:
        return _LIST.decode(value) if memoryview(value)[0] == ord("[") else []
    except msgspec.DecodeError:  # half an emoji
        return decoded(value)


def _first_step(record: Any, path: str) -> tuple[str, Any, str] | None:
    """The name of the object that the path leads into, that object, and the rest of the path."""
    dot = path.find(".")
    while dot >= 0:
        if (inner := as_object(record.get(path[:dot]))) is not None:
            return path[:dot], inner, path[dot + 1 :]
        dot = path.find(".", dot + 1)
    return None


def look_up(record: Any, path: str) -> Any:
    """The value, which may be undecoded; or ABSENT."""
    value = record.get(path, ABSENT)
    if value is ABSENT and (step := _first_step(record, path)):
        return look_up(step[1], step[2])
    return value


def has_field(record: Any, path: str) -> bool:
    return look_up(record, path) is not ABSENT


def with_value(record: Any, path: str, value: Any) -> Record:
    """A copy."""
    if path not in record and (step := _first_step(record, path)):
        return {**record, step[0]: with_value(step[1], step[2], value)}
    return {**record, path: value}


def flattened(record: Any, prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    """The user's fields that are no list or object, by their paths."""
    for name, value in record.items():
        if name.startswith(PREFIX):
            continue
        if not is_nested(value):
            yield prefix + name, decoded(value)
        elif depth < _DEEPEST and (inner := as_object(value)) is not None:
            yield from flattened(inner, f"{prefix}{name}.", depth + 1)
