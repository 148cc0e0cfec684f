"""Say which languages a collection is in."""

from collections import Counter

from polcli.records.fields import DEFAULT_LANGUAGE
from polcli.text.language import language_codes
from polcli.text.other_languages import name_of

_MOST_NAMED = 12


def names_of(codes: list[str]) -> str:
    *firsts, last = map(name_of, codes)
    return f"{', '.join(firsts)} and {last}" if firsts else last


def split_by_offer(counts: Counter[str]) -> tuple[Counter[str], Counter[str]]:
    """Those of the languages that we offer, and those of the others."""
    offered = Counter({code: count for code, count in counts.items() if code in language_codes()})
    return offered, counts - offered


def counted(counts: Counter[str]) -> str:
    """As "12 in Polish, 3 in Russian"."""
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    parts = [f"{count:,} in {name_of(code)}" for code, count in ranked[:_MOST_NAMED]]
    rest = sum(count for _, count in ranked[_MOST_NAMED:])
    return ", ".join(parts + [f"{rest:,} in others"] * (rest > 0))


def language_notes(counts: Counter[str]) -> list[str]:
    """For the summary. One that is all in English needs none."""
    offered, others = split_by_offer(counts)
    notes = [f"read {counted(offered)}"] * (bool(offered) and set(offered) != {DEFAULT_LANGUAGE})
    return notes + [f"no rules for {counted(others)}"] * bool(others)
