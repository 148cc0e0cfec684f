"""Keep a spreadsheet from running the text of a CSV file, by an apostrophe that can be taken out again."""

import re
from collections.abc import Callable
from functools import cache

_NUMBER = r"-[0-9]+(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]+)?\Z"
_AT_THE_START = rf"\A(?!{_NUMBER})(?='*(?:[\t\r]|[\s\x00-\x1f]*[-=+@＝＋－＠]))"
# Within a cell, a dash before a space or a smile is left alone, unless a call or a link to a program follows it.
_WITHIN = r"""(?=['" ]{0,20}(?:[=＝]|[-+@＋－＠](?:[\w("'=+@$.-]|[^\n]{0,200}[(|])))"""


@cache
def _places(delimiter: str) -> str:
    """Where Excel expects another delimiter, it ignores our quotes, and starts a cell after that or a line end."""
    others = re.escape(";,\t\r\n".replace(delimiter, ""))
    return rf"(?:{_AT_THE_START}|(?<=[{others}]){_WITHIN})"


def guard(delimiter: str) -> Callable[[str], str]:
    at_risk = re.compile(r"""(?:\A|[;,\t\r\n])['"\s\x00-\x1f]{0,20}[-=+@＝＋－＠]|\A'*[\s\x00-\x1f]""").search
    places = re.compile(_places(delimiter))
    return lambda cell: places.sub("'", cell) if at_risk(cell) else cell


def unguard(delimiter: str) -> Callable[[str], str]:
    guards = re.compile(rf"(?={_places(delimiter)})'")
    return lambda cell: guards.sub("", cell) if "'" in cell else cell
