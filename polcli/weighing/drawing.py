"""Draw the records that are best worth a person's verdict, each with a known chance."""

import numpy as np

from polcli.arrays import Bools, Floats, Hashes, Ints, grouped
from polcli.hashing import HashTable, combine, mix
from polcli.weighing.logistic import probability

_TEMPER = 0.7  # the log odds are taken as a little too sure
_EVEN_PART = 0.2  # of the draws, so that a confident mistake can be found


def _worth(odds: Floats, copies: Ints) -> Floats:
    """Each record's part of the draws: mostly by the standard deviation of its label. 0 where the log odds are NaN.

    A text with no label and many `copies` is likely a non-answer, so those share one record's part.
    """
    chances, has_text = probability(_TEMPER * odds), ~np.isnan(odds)
    unsure = np.nan_to_num(np.sqrt(chances * (1 - chances))) / np.where(odds == 0, copies, 1) + 1e-12 * has_text
    return (1 - _EVEN_PART) * unsure / unsure.sum() + _EVEN_PART * has_text / has_text.sum()


def _chances_of(parts: Floats, size: int) -> Floats:
    """In proportion to the parts, as far as none is above 1, and adding up to `size`."""
    is_certain = np.zeros(len(parts), dtype=bool)
    while True:
        chances = np.where(is_certain, 1, parts * (size - is_certain.sum()) / (parts[~is_certain].sum() or 1))
        if not (is_over := chances > 1).any():
            return chances
        is_certain |= is_over


def draw(odds: Floats, text_hashes: Hashes, seed: int, size: int, is_free: Bools) -> tuple[Ints, Floats]:
    """The places of a sample in which `size` records are not free, and every record's chance of being in it.

    This is Ohlsson's sequential Poisson sampling. A record's luck comes from its text, so a larger sample holds a
    smaller one, whatever the order of the input; and any first part of a sample is a sample too.
    """
    texts, firsts = HashTable().intern(text_hashes)
    by_text, bounds = grouped(texts, len(firsts))
    which_copy = np.empty(len(texts), dtype=np.uint64)
    which_copy[by_text] = np.arange(len(texts)) - bounds[texts[by_text]]
    parts, names = _worth(odds, np.diff(bounds)[texts]), combine(text_hashes, which_copy)
    luck = (mix(mix(names) + mix(np.array([seed % 2**64], dtype=np.uint64))) >> np.uint64(11)) / 2.0**53
    order = np.flatnonzero(parts)
    order = order[np.argsort(luck[order] / parts[order], kind="stable")]
    count = min(int(np.searchsorted(np.cumsum(~is_free[order]), size)) + 1, len(order))
    chances = _chances_of(parts, count)
    is_certain = chances[order] >= 1 - 1e-9
    return order[is_certain | (np.cumsum(~is_certain) <= count - is_certain.sum())], chances
