"""A record's id, whatever its column is called."""

import re
from functools import lru_cache

from polcli.records.block import Record, is_missing, value_of

_ID = re.compile(r"(?i)(?:(?:review|ticket|response|comment|tweet)[ _.-]?)?id")


@lru_cache(4096)
def names_an_id(name: str) -> bool:
    """Such as "id" or "Review ID"; but not "product id"."""
    return bool(_ID.fullmatch(name))


def id_of(record: Record) -> str | None:
    values = (value_of(record, name) for name in record if names_an_id(name))
    return next((str(value) for value in values if not is_missing(value) and value != ""), None)
