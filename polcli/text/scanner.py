# cython: boundscheck=False, wraparound=False
"""Find where each token of a text starts and ends.

The text gets a space at its end, so looking ahead needs no check of its length.
"""

import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Hashes, Ints
from polcli.text.language import Language

if not cython.compiled:
    warnings.warn(
        "polcli is running uncompiled, and so is some 50 times slower: it was installed without a C compiler. "
        "Install a compiler and Python's headers, then install polcli again.",
        RuntimeWarning,
        stacklevel=1,
    )

_ALL_BITS = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
_ODD = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
_LONGEST_USER_NAME = cython.declare(cython.int, 41)
_MOST_EMOJI_PARTS = cython.declare(cython.int, 12)

_ADDRESS = re.compile(
    r"(?i:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)']"
    r"|\w[\w.+-]{0,40}@\w[\w-]{0,40}(?:\.[a-z]{2,10})+"
    r"|\w[\w-]{0,40}\.(?:com|org|net)\b"
)
_MENTION = re.compile(r"@\w+")
_INITIALS = re.compile(r"(?:[A-Za-z]\.){2,6}(?!\w)")
_EMOTICON = re.compile(
    r">?[:;=]'?-?(?:\)+|\(+|\]+|\[+|[/|*\\])(?![\w/])|(?<!\d)[:;]-?[DdPpOo]+\b|[:;]-?(?:\)+|\(+)(?=[A-Z])"
    r"|</?3+(?![\w.])|\^_*\^|-_+-|\bT_T\b"
)
_NUMBER_ENDINGS = cython.declare(list, ["st", "nd", "rd", "th", "s"])


class Pieces(NamedTuple):
    """The tokens of some texts, end to end."""

    starts: Ints  # within the token's own text
    ends: Ints
    hashes: Hashes  # of the spellings; never stored, unlike those of polcli.hashing
    bounds: Ints  # the number of each text's first piece, and last of all the count


@cython.cfunc
@cython.inline
def _is_space(char: cython.Py_UCS4) -> cython.bint:
    if char < "\x7f":
        return char <= " "
    return char in "\x7f\ufe0f\u200d" or (char.isspace() and char != "\u2029")  # that one is BREAK_MARK


@cython.cfunc
@cython.inline
def _is_digit(char: cython.Py_UCS4) -> cython.bint:
    return "0" <= char <= "9" or (char > "\x7f" and char.isdecimal())


@cython.cfunc
@cython.inline
def _is_letter(char: cython.Py_UCS4) -> cython.bint:
    return "a" <= char <= "z" or "A" <= char <= "Z" or (char > "\x7f" and char.isalnum() and not char.isdecimal())


@cython.cfunc
@cython.inline
def _is_word_character(char: cython.Py_UCS4) -> cython.bint:
    return _is_letter(char) or _is_digit(char) or char == "_"


@cython.cfunc
@cython.inline
def _continues_word(char: cython.Py_UCS4) -> cython.bint:
    if char <= "\x7f":
        return "a" <= char <= "z" or "A" <= char <= "Z" or "0" <= char <= "9"
    # Accents, and the vowel signs of Devanagari and Thai.
    return (
        char.isalnum() or "\u0300" <= char <= "\u036f" or "\u0900" <= char <= "\u0963" or "\u0e31" <= char <= "\u0e4e"
    )


@cython.cfunc
@cython.inline
def _lower(char: cython.Py_UCS4) -> cython.uint:
    return ord(char) + 32 if "A" <= char <= "Z" else ord(char)


@cython.cfunc
def _form_end(text: str, start: cython.Py_ssize_t, forms: list[str]) -> cython.Py_ssize_t:
    """Where the first of these forms that stands at `start`, in any case, ends; or 0."""
    form: str
    for form in forms:
        length: cython.Py_ssize_t = 0
        while length < len(form) and _lower(text[start + length]) == ord(form[length]):
            length += 1
        if length == len(form):
            return start + length
    return 0


@cython.cfunc
def _ending_end(text: str, start: cython.Py_ssize_t, forms: list[str]) -> cython.Py_ssize_t:
    """As _form_end, for a form that must end its word."""
    end = _form_end(text, start, forms)
    return end if end and not _is_word_character(text[end]) else 0


@cython.cfunc
def _pattern_end(text: str, start: cython.Py_ssize_t, pattern: re.Pattern[str]) -> cython.Py_ssize_t:
    match = pattern.match(text, start)
    return match.end() if match else 0


@cython.cfunc
def _address_end(text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Where a URL, a domain or an e-mail address ends; or 0."""
    for position in range(start, start + _LONGEST_USER_NAME + 1):
        char: cython.Py_UCS4 = text[position]
        if char in ".:@" and text[position + 1] not in ' .")':
            return _pattern_end(text, start, _ADDRESS)
        if not (_is_word_character(char) or char in "+-"):
            break
    return 0


@cython.cfunc
@cython.inline
def _past_hyphen(text: str, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """The hyphen of "well-made" stays with "well", so that it is no pause."""
    return end + 1 if text[end] == "-" and _is_word_character(text[end + 1]) else end


@cython.cfunc
def _number_end(text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """As in 3.50, 1:30, 2nd and 90s."""
    end = start + 1
    while _is_digit(text[end]) or (text[end] in ".,:" and _is_digit(text[end + 1])):
        end += 1
    return _past_hyphen(text, _ending_end(text, end, _NUMBER_ENDINGS) or end)


@cython.cfunc
def _symbol_end(text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    char: cython.Py_UCS4 = text[start]
    end = start + 1
    if char in ".!?…。！？":
        while text[end] in ".!?…。！？":
            end += 1
        return end
    if text[end] == " " or char == "\u2029":
        return end
    if char == "@":
        return _pattern_end(text, start, _MENTION) or end
    if char in ">:;=<^" or (char == "-" and text[end] == "_"):
        return _pattern_end(text, start, _EMOTICON) or end
    if char in "-*_$":
        while text[end] == char:
            end += 1
        return end
    return _emoji_end(text, end)


@cython.cfunc
def _emoji_end(text: str, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
    """Past whatever belongs to the character before `end`."""
    for _ in range(_MOST_EMOJI_PARTS):
        char: cython.Py_UCS4 = text[end]
        if char == "\ufe0f" or "\U0001f3fb" <= char <= "\U0001f3ff":  # drawn as an emoji; a skin tone
            end += 1
        elif char == "\u200d" and not _is_space(text[end + 1]) and text[end + 1] != "\u2029":  # joins the next one
            end += 2
        else:
            break
    return end


@cython.final
@cython.cclass
class Scanner:
    _abbreviations: dict[str, list[str]]  # with their full stops, by first letter
    _clitics: list[str]
    _elisions: list[str]
    _longest_abbreviation: cython.Py_ssize_t

    def __init__(self, language: Language) -> None:
        self._abbreviations = {}
        for form in language.abbreviations:
            for letter in {form[0], form[0].upper()}:
                self._abbreviations.setdefault(letter, []).append(f"{form}.")
        self._longest_abbreviation = max(map(len, language.abbreviations), default=0)
        self._clitics, self._elisions = language.clitics, language.elisions

    def cut(self, texts: Sequence[str], at_spaces_only: cython.bint = False) -> Pieces:
        most = sum(map(len, texts))
        columns = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.uint64)
        starts: cython.int[::1] = columns[0].data
        ends: cython.int[::1] = columns[1].data
        hashes: cython.ulonglong[::1] = columns[2].data
        bounds = [0]
        count: cython.Py_ssize_t = 0
        text: str
        for text in texts:
            start: cython.Py_ssize_t = 0
            length: cython.Py_ssize_t = len(text)
            text += " "
            while start < length:
                if _is_space(text[start]):
                    start += 1
                    continue
                end = _next_space(text, start) if at_spaces_only else self._token_end(text, start)
                starts[count], ends[count], hashes[count] = start, end, _hash(text, start, end)
                count += 1
                start = end + (text[end] == " ")
            bounds.append(count)
        return Pieces(columns[0][:count], columns[1][:count], columns[2][:count], np.array(bounds))

    @cython.cfunc
    @cython.inline
    def _token_end(self, text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        char: cython.Py_UCS4 = text[start]
        if _is_letter(char):
            return self._word_end(text, start)
        if _is_digit(char):
            return _address_end(text, start) or _number_end(text, start)
        if char == "'":
            return _ending_end(text, start, self._clitics) or start + 1
        if char == "#" and _is_letter(text[start + 1]):
            return self._word_end(text, start + 1)
        return _symbol_end(text, start)

    @cython.cfunc
    @cython.inline
    def _word_end(self, text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        end = start + 1
        while _continues_word(text[end]):
            end += 1
        after: cython.Py_UCS4 = text[end]
        if after == " ":
            return end
        if after == "'":
            return self._contraction_end(text, start, end)
        if after == ".":
            return self._abbreviation_end(text, start, end) or _address_end(text, start) or end
        if after in ":@+-_":
            longer = _address_end(text, start) or (_pattern_end(text, start, _EMOTICON) if after == "_" else 0)
            return longer or _past_hyphen(text, end)
        return end

    @cython.cfunc
    def _abbreviation_end(self, text: str, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """As in "Dr." and "U.S."; or 0. `stop` is the first full stop."""
        if stop - start <= self._longest_abbreviation and (forms := self._abbreviations.get(text[start])):
            end = _form_end(text, start, forms)
            if end and text[end] != ".":
                return end
        return _pattern_end(text, start, _INITIALS) if stop == start + 1 and text[stop + 1] != " " else 0

    @cython.cfunc
    def _contraction_end(self, text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """The first part of "l'eau", "it's" or "isn't", or all of "o'clock". `end` is the first apostrophe."""
        elision_end = _form_end(text, start, self._elisions)
        if elision_end and _is_letter(text[elision_end]):
            return elision_end
        while text[end] == "'":
            clitic_end = _ending_end(text, end - 1, self._clitics)  # "n't" starts a letter early
            if clitic_end:
                return end - 1 if end - 1 > start else clitic_end
            if _ending_end(text, end, self._clitics) or not _is_letter(text[end + 1]):
                return end
            end += 1
            while _is_letter(text[end]):
                end += 1
        return _past_hyphen(text, end)


@cython.cfunc
@cython.inline
def _next_space(text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    while text[start] > " ":
        start += 1
    return start


@cython.cfunc
@cython.inline
def _hash(text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.ulonglong:
    value: cython.ulonglong = 0
    for position in range(start, end):
        value = (value ^ ord(text[position])) * _ODD & _ALL_BITS
    return value
