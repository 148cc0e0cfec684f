"""A compiled lexicon as the members of an .npz archive."""

from typing import Any
from zipfile import BadZipFile

import numpy as np

from polcli.arrays import Ints
from polcli.lexicon.entries import Role
from polcli.lexicon.matcher import Matcher, Meanings
from polcli.lexicon.patterns import FIRST_WORD_SLOT, NO_SLOT, Patterns
from polcli.text.spelling import Kind

DAMAGE = (BadZipFile, ValueError, LookupError, TypeError, EOFError, NotImplementedError)  # what a bad archive raises


def matcher_arrays(matcher: Matcher) -> dict[str, Any]:
    patterns = {f"patterns.{name}": array for name, array in matcher.patterns._asdict().items()}
    return patterns | {f"meanings.{name}": array for name, array in matcher.meanings._asdict().items()}


def read_matcher(archive: Any, prefix: str = "") -> Matcher:
    patterns = Patterns(*(archive[f"{prefix}patterns.{name}"] for name in Patterns._fields))
    meanings = Meanings(*(archive[f"{prefix}meanings.{name}"] for name in Meanings._fields))
    _check(patterns, meanings)
    return Matcher(patterns, meanings)


def _check(patterns: Patterns, meanings: Meanings) -> None:
    """The compiled loops trust every index, so a file's must be in range."""

    def within(array: Ints, size: int, dimensions: int = 1) -> bool:
        is_whole = array.dtype.kind in "iu" and array.ndim == dimensions
        return is_whole and bool(array.min(initial=0) >= 0 and (array.size == 0 or array.max() < size))

    bounds, slots, word_count = patterns.slot_bounds, patterns.slots, len(patterns.words)
    fits = (
        within(bounds, len(patterns.slot_words) + 1)
        and len(bounds) > FIRST_WORD_SLOT
        and (np.diff(bounds.astype(np.int64)) >= 0).all()
        and within(patterns.slot_words, word_count)
        and within(patterns.kinds, len(Kind))
        and patterns.words.shape == patterns.kinds.shape == patterns.word_roles.shape
        and within(slots, len(bounds) - 1, dimensions=2)
        and (slots >= FIRST_WORD_SLOT).any(axis=1).all()
        and not ((slots[:, :-1] == NO_SLOT) & (slots[:, 1:] != NO_SLOT)).any()
        and within(patterns.entries, len(meanings.role))
        and len(patterns.entries) == len(slots)
        and within(meanings.role, len(Role))
        and {column.shape for column in meanings} == {meanings.role.shape}
        and meanings.grade.dtype == np.float64
        and meanings.fixed.dtype == np.bool_
    )
    if not fits:
        raise ValueError("the lexicon's arrays don't fit together")
