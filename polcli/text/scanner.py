# cython: boundscheck=False, wraparound=False
"""Find where each token of a text starts and ends.

The text gets a space at its end, so looking ahead needs no check of its length. Nothing here looks past a space.
"""

import re
import warnings

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.text.language import Language
from polcli.text.spelling import MASK

if not cython.compiled:
    warnings.warn(
        "polcli is running uncompiled, and so is some 60 times slower: it was installed without a C compiler. "
        "Install a compiler and Python's headers, then install polcli again.",
        RuntimeWarning,
        stacklevel=1,
    )

_LONGEST_USER_NAME = cython.declare(cython.int, 41)
_MOST_EMOJI_PARTS = cython.declare(cython.int, 12)

_ADDRESS = re.compile(
    r"(?i:https?://|www\.)[^\s<>\"]*[^\s<>\".,;:!?)']"
    r"|\w[\w.+-]{0,40}@\w[\w-]{0,40}(?:\.[a-z]{2,10})+"
    r"|\w[\w-]{0,40}\.(?:com|org|net)\b"
)
_MENTION = re.compile(r"@\w+")
_NUMBER_ENDING = re.compile(r"(?:st|nd|rd|th|s)\b")
_INITIALS = re.compile(r"(?:[A-Za-z]\.){2,6}(?!\w)")
_EMOTICON = re.compile(
    r"(?<!=)>?[:;=]'?-?(?:\)+|\(+|\]+|\[+|[/|*\\])(?![\w/])|(?<!\d)[:;]-?[DdPpOo]+\b|[:;]-?(?:\)+|\(+)(?=[A-Z])"
    r"|</?3+(?![\w.])|\^_*\^|-_+-|\bT_T\b"
)


@cython.cfunc
@cython.inline
def _is_space(char: cython.Py_UCS4) -> cython.bint:
    if char <= "\x7f":
        return char <= " "
    return char in "\ufe0f\u200d" or (char.isspace() and not _is_break(char))


@cython.cfunc
@cython.inline
def _is_break(char: cython.Py_UCS4) -> cython.bint:
    return char == "\u2029"  # BREAK_MARK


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


@cython.final
@cython.cclass
class _Forms:
    """A few lower-case strings, to be found in any case."""

    _codes: cython.uint[:, ::1]  # a row for each, ended by 0

    def __init__(self, forms: list[str]) -> None:
        width = 1 + max(map(len, forms), default=0)
        self._codes = np.array(forms, dtype=f"U{width}").view(np.uint32).reshape(-1, width).data

    @cython.cfunc
    @cython.exceptval(check=False)
    def end(self, text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Of the first form that stands at `start`; or 0."""
        first = _lower(text[start])
        for form in range(len(self._codes)):
            if self._codes[form, 0] == first:
                length = 1
                while self._codes[form, length] and self._codes[form, length] == _lower(text[start + length]):
                    length += 1
                if not self._codes[form, length]:
                    return start + length
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def word_end(self, text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """As `end`, for a form that must end its word."""
        end = self.end(text, start)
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
    if _is_letter(text[end]):
        end = _pattern_end(text, end, _NUMBER_ENDING) or end
    return _past_hyphen(text, end)


@cython.cfunc
def _symbol_end(text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
    char: cython.Py_UCS4 = text[start]
    end = start + 1
    if char in ".!?…。！？":
        while text[end] in ".!?…。！？":
            end += 1
        return end
    if text[end] == " " or _is_break(char):
        return end
    if char == "@":
        return _pattern_end(text, start, _MENTION) or end
    if char in ">:;=<^" or (char == "-" and text[end] == "_"):
        return _pattern_end(text, start, _EMOTICON) or end
    if char in "-*_$" or (char == "♥" and text[start : start + len(MASK)] == MASK):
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
        elif char == "\u200d" and not _is_space(text[end + 1]) and not _is_break(text[end + 1]):  # joins the next one
            end += 2
        else:
            break
    return end


@cython.final
@cython.cclass
class Trail:
    """Fills `spans` with the starts and ends of tokens that were cut before. Only spaces stand between them."""

    _lengths: cython.int[::1]
    _bounds: cython.int[::1]
    _spans: cython.int[:, ::1]

    def __init__(self, token_lengths: Ints, text_bounds: Ints, spans: Ints) -> None:
        self._lengths, self._bounds = view(token_lengths, np.int32), view(text_bounds, np.int32)
        self._spans = spans.data

    def retrace(self, number: cython.Py_ssize_t, text: str) -> bool:
        """Whether that text's tokens use up all of this one."""
        lengths, spans = self._lengths, self._spans
        position: cython.Py_ssize_t = 0
        size: cython.Py_ssize_t = len(text)
        for token in range(self._bounds[number], self._bounds[number + 1]):
            while position < size and _is_space(text[position]):
                position += 1
            spans[0, token] = position
            spans[1, token] = position = position + lengths[token]
        while position < size and _is_space(text[position]):
            position += 1
        return position == size


@cython.final
@cython.cclass
class Scanner:
    _abbreviations: _Forms
    _clitics: _Forms
    _elisions: _Forms

    def __init__(self, language: Language) -> None:
        self._abbreviations = _Forms([f"{form}." for form in language.abbreviations])
        self._clitics, self._elisions = _Forms(language.clitics), _Forms(language.elisions)

    def cut(self, text: str) -> tuple[Ints, Ints]:
        """The tokens' starts and ends."""
        result = np.empty((2, len(text)), dtype=np.int32)
        spans: cython.int[:, ::1] = result.data
        count: cython.Py_ssize_t = 0
        position: cython.Py_ssize_t = 0
        text += " "
        while position < len(text):
            if _is_space(text[position]):
                position += 1
            else:
                spans[0, count] = position
                spans[1, count] = position = self._token_end(text, position)
                count += 1
        return result[0, :count], result[1, :count]

    @cython.cfunc
    @cython.exceptval(-1)
    def _token_end(self, text: str, start: cython.Py_ssize_t) -> cython.Py_ssize_t:
        char: cython.Py_UCS4 = text[start]
        if _is_letter(char):
            return self._word_end(text, start)
        if _is_digit(char):
            return _address_end(text, start) or _number_end(text, start)
        if char == "'":
            return self._clitics.word_end(text, start) or start + 1
        if char == "#" and _is_letter(text[start + 1]):
            return self._word_end(text, start + 1)
        return _symbol_end(text, start)

    @cython.cfunc
    @cython.exceptval(-1)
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
    @cython.exceptval(-1)
    def _abbreviation_end(self, text: str, start: cython.Py_ssize_t, stop: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """As in "Dr." and "U.S."; or 0. `stop` is the first full stop."""
        end = self._abbreviations.end(text, start) if stop - start < self._abbreviations._codes.shape[1] else 0
        if end and text[end] != ".":
            return end
        return _pattern_end(text, start, _INITIALS) if stop == start + 1 and text[stop + 1] != " " else 0

    @cython.cfunc
    @cython.exceptval(-1)
    def _contraction_end(self, text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """The first part of "l'eau", "it's" or "isn't", or all of "o'clock". `end` is the first apostrophe."""
        elision_end = self._elisions.end(text, start)
        if elision_end and _is_letter(text[elision_end]):
            return elision_end
        clitic_end = self._clitics.word_end(text, end - 1)  # "n't" starts a letter early
        if clitic_end:
            return end - 1 if end - 1 > start else clitic_end
        while text[end] == "'":
            if self._clitics.word_end(text, end) or not _is_letter(text[end + 1]):
                return end
            end += 1
            while _is_letter(text[end]):
                end += 1
        return _past_hyphen(text, end)
