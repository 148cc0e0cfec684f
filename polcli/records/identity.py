"""A record's id, whatever its column is called."""

import re
from functools import lru_cache

from polcli.records.block import Record, is_missing, value_of

_ID = re.compile(
    r"(?i)(?:(?:review|ticket|response|comment|tweet|feedback|recommendation)[ _.-]?)?(?:uu|gu)?id"
    r"|review[ _.-]?(?:link|url|number)"
)


@lru_cache(4096)
def names_an_id(name: str) -> bool:
    """Such as "id" or "Review ID"; but not "product id"."""
    return bool(_ID.fullmatch(name))


def id_of(record: Record) -> str | None:
    """The longest name says most plainly whose id it is."""
    values = (value_of(record, name) for name in sorted(filter(names_an_id, record), key=len, reverse=True))
    return next((str(value) for value in values if not is_missing(value) and value != ""), None)
