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


@lru_cache(256)
def _id_names(names: tuple[str, ...]) -> list[str]:
    """The longest name says most plainly whose id it is."""
    return sorted(filter(names_an_id, names), key=len, reverse=True)


def id_of(record: Record) -> str | None:
    for name in _id_names(tuple(record)):
        if not is_missing(value := value_of(record, name)) and value != "":
            return str(value)
    return None
