"""Group records by the value of a field."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from polcli.arrays import Ints, offsets
from polcli.errors import InputError
from polcli.records.block import Block, field_names

NO_VALUE = "(none)"


def group_name(value: Any) -> str:
    if value is None:
        return NO_VALUE
    return value.strip() or NO_VALUE if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


class Groups:
    def __init__(self, field: str) -> None:
        self.field = field
        self._numbers: dict[str, int] = {}
        self._parts = [np.zeros(0, dtype=np.int32)]
        self._is_present = False
        self._found = ""

    def see(self, block: Block) -> None:
        self._is_present = self._is_present or any(self.field in record for record in block.records)
        self._found = self._found or (field_names(block.records[0]) if block.records else "")
        numbers = [
            self._numbers.setdefault(group_name(value), len(self._numbers)) for value in block.values(self.field)
        ]
        self._parts.append(np.array(numbers, dtype=np.int32))

    def numbered(self) -> tuple[list[str], Ints]:
        """The groups' names, and each record's group."""
        if not self._is_present:
            raise InputError(f'no record has the field "{self.field}" (found: {self._found}). Check --by.')
        return list(self._numbers), np.concatenate(self._parts)

    def members(self) -> Iterator[tuple[str, Ints]]:
        """Each group's name and the places of its records, by name."""
        numbers = self.numbered()[1]
        order, bounds = np.argsort(numbers, kind="stable"), list(pairwise(offsets(np.bincount(numbers)).tolist()))
        for name, number in sorted(self._numbers.items()):
            yield name, order[slice(*bounds[number])]
