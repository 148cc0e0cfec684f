"""Keep a spreadsheet from running the text of a CSV file, by an apostrophe that can be taken out again.

Where Excel expects another delimiter, it ignores our quotes, and starts a cell after that delimiter or a line end too.
"""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import accumulate

_NUMBER = r"-[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?\Z"
_AT_THE_START = re.compile(rf"(?!{_NUMBER})'*(?:[\t\r]|[\s\x00-\x1f]*[-=+@＝＋－＠])")
# Within a cell, a dash before a space or a smile is left alone, unless a call or a link to a program follows it.
_WITHIN = r"""(?=['" ]*+(?:[=＝]|[-+@＋－＠](?:[\w("'=+@$.-]|[^\n]{0,200}[(|])))"""


def _other_marks(delimiter: str) -> str:
    return re.escape(";,\t\r\n".replace(delimiter, ""))


def guard(delimiter: str) -> Callable[[Sequence[str]], Sequence[str]]:
    """For a column of cells."""
    within, opens = re.compile(f"[{_other_marks(delimiter)}]{_WITHIN}"), _AT_THE_START.match

    def guarded(cells: Sequence[str]) -> Sequence[str]:
        inner = list(cells)
        joined, ends = "\0".join(cells), list(accumulate(len(cell) + 1 for cell in cells))
        for place in {bisect(ends, match.start()) for match in within.finditer(joined)}:  # one search is far quicker
            inner[place] = within.sub(r"\g<0>'", cells[place])
        return [f"'{text}" if opens(cell) else text for cell, text in zip(cells, inner, strict=True)]

    return guarded


def unguard(delimiter: str) -> Callable[[str], str]:
    within = re.compile(f"'(?<=[{_other_marks(delimiter)}]'){_WITHIN}")

    def restored(cell: str) -> str:
        cell = within.sub("", cell)
        return cell[1:] if cell[0] == "'" and _AT_THE_START.match(cell, 1) else cell

    return restored
