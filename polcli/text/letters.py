# cython: boundscheck=False, wraparound=False
"""The words of texts in a language that is not yet known: runs of letters, in lower case."""

from typing import NamedTuple
from unicodedata import normalize

import cython
import numpy as np

from polcli.arrays import Floats, Hashes, Ints

AFFIX_BITS = 14
_AFFIX_SHIFT = cython.declare(cython.int, 64 - AFFIX_BITS)
_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_ODD = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
_THREE_LETTERS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFF)
_LETTERS_A_WORD = cython.declare(cython.int, 6)
_CASED = cython.declare(cython.uint, 0x530)  # Latin, Greek and Cyrillic
_SMALL_LETTERS = np.array([ord(char.lower()[0]) * char.isalpha() for char in map(chr, range(_CASED))], dtype=np.uint32)


class Spelled(NamedTuple):
    """A row for each word."""

    hashes: Hashes
    affixes: Ints  # short hashes of its first three letters, and of its last three
    bounds: Ints  # the number of each text's first word, and last of all the count


def composed(texts: list[str]) -> list[str]:
    """With each accent on its letter, and not after it, as a Mac may store it."""
    return [normalize("NFC", text) if _has_loose_accent(text) else text for text in texts]


@cython.cfunc
def _has_loose_accent(text: str) -> cython.bint:
    char: cython.Py_UCS4
    is_found: cython.bint = False
    if not text.isascii():
        for char in text:
            is_found |= (char >= "\u0300") & (char <= "\u036f")
    return is_found


def words_in(texts: list[str], most: cython.Py_ssize_t, from_middle: cython.bint = False) -> Spelled:
    """Up to `most` of each text; but no address, handle, tag or entity. A word may end in an apostrophe."""
    small: cython.uint[::1] = _SMALL_LETTERS.data
    room: cython.Py_ssize_t = 0
    text: str
    for text in texts:
        room += min(most, len(text) // 2 + 1)
    result = Spelled(np.empty(room, np.uint64), np.empty((room, 2), np.uint16), np.zeros(len(texts) + 1, np.int32))
    hashes: cython.ulonglong[::1] = result.hashes.data
    affixes: cython.ushort[:, ::1] = result.affixes.data
    bounds: cython.int[::1] = result.bounds.data
    count: cython.Py_ssize_t = 0
    position: cython.Py_ssize_t
    char: cython.Py_UCS4
    for number in range(len(texts)):
        text = texts[number]
        size: cython.Py_ssize_t = len(text)
        limit: cython.Py_ssize_t = count + most
        whole: cython.ulonglong = 0
        opening: cython.ulonglong = 0
        closing: cython.ulonglong = 0
        letters: cython.int = 0
        is_markup: cython.bint = False
        for position in range(max(size // 2 - _LETTERS_A_WORD * most, 0) * from_middle, size + 1):
            char = text[position] if position < size else " "
            code: cython.uint = ord(char)
            letter: cython.uint = small[code] if code < _CASED else code if char.isalpha() else 0
            if letter:
                whole = (whole ^ whole >> 32 ^ letter) * _ODD & _ALL_BITS
                closing = (closing << 16 ^ letter) & _THREE_LETTERS
                opening = closing if letters < 3 else opening
                letters += 1
                continue
            if letters and not is_markup:
                hashes[count] = whole ^ (char in "'’")
                affixes[count, 0] = (~opening * _ODD & _ALL_BITS) >> _AFFIX_SHIFT
                affixes[count, 1] = (closing * _ODD & _ALL_BITS) >> _AFFIX_SHIFT
                count += 1
                if count == limit:
                    break
            whole = closing = letters = 0
            is_markup = char in "@<&[/" or (is_markup and code > 32 and char not in ">;]")
        bounds[number + 1] = count
    return Spelled(result.hashes[:count], result.affixes[:count], result.bounds)


def summed_rows(table: Ints, word_numbers: Ints, word_affixes: Ints, word_bounds: Ints) -> Ints:
    """For each text, the sum of its words' rows, which follow the affixes'. A MISSING word has its two affixes'."""
    values: cython.short[:, ::1] = table.data
    numbers: cython.int[::1] = word_numbers.data
    affixes: cython.ushort[:, ::1] = word_affixes.data
    bounds: cython.int[::1] = word_bounds.data
    result = np.zeros((len(bounds) - 1, table.shape[1]), dtype=np.int32)
    sums: cython.int[:, ::1] = result.data
    first_word: cython.int = 1 << AFFIX_BITS
    for text in range(len(bounds) - 1):
        for word in range(bounds[text], bounds[text + 1]):
            if numbers[word] >= 0:
                for column in range(sums.shape[1]):
                    sums[text, column] += values[first_word + numbers[word], column]
            else:
                for column in range(sums.shape[1]):
                    sums[text, column] += values[affixes[word, 0], column] + values[affixes[word, 1], column]
    return result


def leaders(table: Ints, head_starts: Floats) -> tuple[Ints, Ints, Ints]:
    """For each row, the column that is highest with its head start, its lead over the next, and its value."""
    values: cython.int[:, ::1] = table.data
    starts: cython.int[::1] = head_starts.astype(np.int32).data
    result = np.zeros((3, len(table)), dtype=np.int32)
    found: cython.int[:, ::1] = result.data
    for row in range(values.shape[0]):
        best: cython.int = -(1 << 30)
        second: cython.int = best
        leader: cython.int = 0
        for column in range(values.shape[1]):
            value: cython.int = values[row, column] + starts[column]
            leader = column if value > best else leader
            second, best = max(second, min(best, value)), max(best, value)
        found[0, row], found[1, row], found[2, row] = leader, best - second, best
    return result[0], result[1], result[2]
