"""Tables that JSON holds in another shape than an object for each row."""

from collections.abc import Mapping
from typing import Any

from polcli.records.block import Record, decoded, is_nested
from polcli.records.fields import DEFAULT_TEXT_FIELDS
from polcli.records.headers import roles_of
from polcli.records.nested import as_list, as_object

_QUESTION_KEYS = ("title", "text", "label", "name", "ref", "id")  # the most telling first


def by_column(record: Mapping[str, Any]) -> list[Record] | None:
    """Of {"id": [1, 2], "review": ["a", "b"]}, or the same with row numbers for keys, as pandas writes it."""
    if not record or not all(map(is_nested, record.values())):
        return None
    columns = [as_object(value) or dict(enumerate(as_list(value))) for value in record.values()]
    rows = list(columns[0])
    is_table = (
        bool(rows) and all(list(column) == rows for column in columns) and all(str(row).isdigit() for row in rows)
    )
    if not is_table or any(is_nested(cell) for column in columns for cell in column.values()):
        return None
    if len(rows) == 1 or (len(columns) == 1 and DEFAULT_TEXT_FIELDS[0] in record):
        return None
    return [{name: column[row] for name, column in zip(record, columns, strict=True)} for row in rows]


def by_row(record: Mapping[str, Any]) -> list[Record] | None:
    """Of {"columns": ["id", "review"], "data": [[1, "a"], [2, "b"]]}, as pandas and databases write it."""
    names = list(map(decoded, as_list(record.get("columns"))))
    if not names or not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
        return None
    for value in record.values():
        rows = list(map(as_list, as_list(value)))
        if rows and all(len(row) == len(names) for row in rows):
            return [dict(zip(names, row, strict=True)) for row in rows]
    return None


def by_question(response: Mapping[str, Any]) -> Record | None:
    """One person's answers to a survey, as a row with a column for each question."""
    for name, value in response.items():
        if roles_of(name) == ("answer",) and (items := as_list(value)):
            answers = [_answer(as_object(item) or {}) for item in items]
            row = dict(answer for answer in answers if answer)
            others = {key: own for key, own in response.items() if key != name}
            is_answered = any(answer is not None for answer in row.values())
            if is_answered and len(row) == len(items) and not row.keys() & others.keys():
                return others | row
    return None


def _answer(item: Mapping[str, Any]) -> tuple[str, Any] | None:
    """Of {"question": "Why?", "answer": "a"}, or {"field": {"ref": "why"}, "type": "text", "text": "a"}."""
    asked = next((name for name in item if name == "field" or roles_of(name)[:1] == ("question",)), None)
    kind = str(decoded(item.get("type")))
    given = (name for name in item if name == "value" or roles_of(name) in (("answer",), ("word",), ("answer", "word")))
    if asked is None:
        return None
    answer = item.get(kind if kind in item else next(given, ""))  # a skipped question has none
    about = as_object(item[asked]) or {"id": item[asked]}
    return next(((str(decoded(about[key])), answer) for key in _QUESTION_KEYS if key in about), None)
