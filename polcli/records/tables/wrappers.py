"""Find the reviews inside a JSON object that is none itself, such as {"status": "OK", "data": {"reviews": [...]}}."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from polcli.records.block import Record, decoded, is_nested
from polcli.records.fields import DEFAULT_TEXT_FIELDS, PREFIX
from polcli.records.headers import plainly_names_a_review, roles_of, side_of
from polcli.records.identity import id_of
from polcli.records.nested import as_list, as_object, flattened
from polcli.records.tables.json_tables import by_column, by_question, by_row

_JUDGED_ITEMS = 20
_PROSE_WORDS = 4
# How plainly an object is a review. The plainest is in a list named "reviews".
_NOT_AT_ALL, _HAS_PROSE, _IS_NAMED, _IS_LISTED = range(4)


class Found(NamedTuple):
    name: str  # the path of a list of reviews
    plainness: int
    records: list[Record]
    left_out: tuple[str, ...] = ()  # other lists that may hold some


def _plainness(record: Mapping[str, Any], wanted: Sequence[str], depth: int = 1) -> int:
    """By its own fields, and those of the objects in it, to this depth."""
    best = _NOT_AT_ALL
    for path, value in flattened(record, depth=4 - depth):
        name = path.rpartition(".")[2]
        if isinstance(value, str) and "reply" not in roles_of(path):
            if path in wanted or side_of(name) or plainly_names_a_review(name):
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
    items = as_list(value)
    if _names_a_list(name) and all(isinstance(decoded(item), str) for item in items[:_JUDGED_ITEMS]):
        return [{DEFAULT_TEXT_FIELDS[0]: item} for item in items]
    objects = [as_object(item) for item in items if decoded(item) is not None] if items and as_object(items[0]) else []
    return None if any(each is None for each in objects) else objects


def _lists(record: Mapping[str, Any], wanted: Sequence[str], path: str = "") -> Iterator[Found]:
    for name, value in record.items():
        if not is_nested(value) or name.startswith(PREFIX) or "reply" in roles_of(name):
            continue
        if (members := _members(value, name)) is None:
            yield from _lists(as_object(value) or {}, wanted, f"{path}{name}.")
        elif members or _names_a_list(name):
            yield _of_members(members, wanted, path + name)


def _of_members(members: list[Record], wanted: Sequence[str], name: str) -> Found:
    """They may be products, each with its reviews."""
    plainness = max((_plainness(each, wanted) for each in members[:_JUDGED_ITEMS]), default=_NOT_AT_ALL)
    if any(found and found.plainness >= _IS_NAMED for found in (unwrapped(m, wanted) for m in members[:_JUDGED_ITEMS])):
        return Found(name, _IS_LISTED, [record for each in members for record in reviews_under(each, wanted)])
    members = [each for each in members if not each or not all({"seller", "reply"} & {*roles_of(key)} for key in each)]
    return Found(name, _IS_LISTED if _names_a_list(name) else plainness, members)


def _names_a_list(path: str) -> bool:
    """As "reviews" does, but not "review_photos"."""
    return roles_of(path.rpartition(".")[2])[-1:] == ("review",)


def reviews_under(parent: Record, wanted: Sequence[str]) -> list[Record]:
    """Of one of several products or pages. Each review keeps its parent's plain fields, to be grouped by."""
    if (found := unwrapped(parent, wanted)) is None:
        is_blank_response = any(roles_of(name) == ("answer",) for name in parent)
        return [parent] * (is_blank_response or _plainness(parent, wanted, depth=0) == _IS_NAMED)
    if row := by_question(parent):
        return [row]
    plain = {name: value for name, value in parent.items() if not is_nested(value)}
    is_the_review = len(found.records) == 1 and found.plainness < _IS_LISTED  # and only its text is listed
    if is_the_review:
        return [plain | found.records[0]]
    return [record | {f"parent_{name}": value for name, value in plain.items()} for record in found.records]


def unwrapped(record: Mapping[str, Any], wanted: Sequence[str]) -> Found | None:
    """The reviews in it, from every list that holds them most plainly. None if it is a review itself."""
    if rows := by_column(record) or by_row(record):
        return Found("the columns", _IS_LISTED, rows)
    if _is_keyed(record):
        return _of_members(_members(record, "") or [], wanted, "the keys")
    if _plainness(record, wanted, depth=0) == _IS_NAMED:
        return None
    lists = list(_lists(record, wanted))
    if by_question(record):
        return next(found._replace(plainness=_IS_LISTED) for found in lists if roles_of(found.name) == ("answer",))
    best = max((found.plainness for found in lists), default=-1)
    chosen = [found for found in lists if found.plainness == best]
    own = _plainness({name: value for name, value in record.items() if not _is_keyed(as_object(value) or {})}, wanted)
    is_post = own == _HAS_PROSE and bool(id_of(dict(record)))  # with its comments
    if not chosen or best < (_IS_LISTED if is_post else own + 1 if own else 0) or (not best and len(chosen) > 1):
        return None
    names = '" and "'.join(found.name for found in chosen[:5])
    others = tuple(found.name for found in lists if _IS_NAMED <= found.plainness < best)
    return Found(names, best, _without_repeats(chosen), others)


def _without_repeats(lists: list[Found]) -> list[Record]:
    """A list such as "top_reviews" repeats some of another."""
    if len(lists) == 1:
        return lists[0].records
    records, seen = [], set[str]()
    for found in lists:
        keys = [repr(list(flattened(record))) for record in found.records]
        records += [record for record, key in zip(found.records, keys, strict=True) if key not in seen]
        seen.update(keys)
    return records
