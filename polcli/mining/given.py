"""The terms that the user marked, for --terms."""

from typing import Any, NamedTuple, Self

import numpy as np

from polcli.arrays import Ints
from polcli.records.block import Block, field_names, shown
from polcli.records.texts import TextSource, text_of
from polcli.scorers.markers import sentence_around
from polcli.text.batch import Batch
from polcli.text.vocabulary import BREAK

NO_PLACE = -1
_FORM = 'Give a list such as [{"start": 4, "end": 9}].'


class Given(NamedTuple):
    """Offsets in each record's joined text; NO_PLACE for a term that has none, and so stands for the whole."""

    documents: Ints
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, block: Block, source: TextSource, field: str) -> Self:
        rows = []
        for index, (record, items) in enumerate(zip(block.records, block.values(field), strict=True)):
            if field not in record:
                raise block.error(index, f'no "{field}" field (found: {field_names(record)}). Check --terms.')
            if not isinstance(items, list | tuple | None) or not all(isinstance(item, dict) for item in items or ()):
                raise block.error(index, f'"{field}" is {shown(items)}. {_FORM}')
            rows += [(index, *_offsets(block, index, source, field, item)) for item in items or ()]
        return cls(*np.array(rows, dtype=np.intp).reshape(-1, 3).T)

    def tokens(self, batch: Batch) -> tuple[Ints, Ints]:
        """The positions of each, within one sentence. They are equal if it covers no word of the reviewer's."""
        words = np.flatnonzero(batch.tokens != BREAK)
        width = 1 + max(int(self.ends.max(initial=0)), int(batch.offsets[1].max(initial=0)))
        starts, ends = (batch.document_of[words] * width + column[words] for column in batch.offsets)
        first = np.searchsorted(ends, self.documents * width + self.starts, side="right")
        last = np.searchsorted(starts, self.documents * width + self.ends)
        found = np.flatnonzero((first < last) & (self.starts != NO_PLACE))
        result = np.zeros((2, len(first)), dtype=np.intp)
        result[0, found] = words[first[found]]
        result[1, found] = np.minimum(words[last[found] - 1] + 1, sentence_around(batch, result[0, found])[1])
        return result[0], result[1]


def _offsets(block: Block, index: int, source: TextSource, field: str, item: dict[str, Any]) -> tuple[int, int]:
    record = block.records[index]
    start, end = (_whole(item.get(name, "")) for name in ("start", "end"))
    if start is None and end is None:
        return NO_PLACE, NO_PLACE
    fields = source.fields_of(record)
    own = item.get("field") or fields[-1]
    if type(start) is not int or type(end) is not int:
        raise block.error(index, f'"{field}" holds {shown(item)}. {_FORM}')
    if own not in fields:
        raise block.error(index, f'"{field}" has a term in {shown(own)}, which is no text field. Check --text-field.')
    length = len(text_of(record, own))
    if not 0 <= start < end <= length:
        cause = f'"{field}" has a term from {start} to {end}, and "{own}" has {length} characters.'
        raise block.error(index, f"{cause} Give offsets in code points, the start before the end.")
    shift = source.offset_of(record, own)
    return start + shift, end + shift


def _whole(value: Any) -> Any:
    """pandas makes floats of a column that has a null."""
    return int(value) if isinstance(value, float | np.integer) and float(value).is_integer() else value
