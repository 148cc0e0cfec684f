# cython: language_level=3
"""The word that a token stands for, and what kind of token it is."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from itertools import chain, islice, product
from unicodedata import normalize

import cython
import numpy as np

from polcli.arrays import Bools, Ints
from polcli.text.language import Language
from polcli.text.markup import BREAK_MARK

_SENTENCE_ENDS = ".!?…。！？"
CLOSERS = "\"')]”»"
MASK = "♥" * 4  # what some sites put in place of a swear word, whatever its length
_PAUSES = frozenset(",;:()[]{}-–—|•·")
_ELONGATED = re.compile(r"([^\W\d_])\1\1+")
_REPEATED_MOUTH = re.compile(r"([()\[\]dp3*-])\1+$")
_MOST_SPELLINGS = 16
_LONGEST_WORD = 100
_OFTEN_DOUBLED = frozenset("flmnprst")


class Kind(IntEnum):
    WORD = 0
    SYMBOL = 1
    CLOSER = 2
    PAUSE = 3  # this and those after it end a clause
    END = 4
    BREAK = 5


def kinds_of(words: Sequence[str]) -> Ints:
    kinds = np.full(len(words), Kind.WORD, dtype=np.uint8)
    word: str
    for index, word in enumerate(words):
        if not (_is_lower_ascii(word) or word.isalnum()):
            kinds[index] = _kind(word)
    return kinds


@cython.cfunc
def _is_lower_ascii(word: str) -> cython.bint:
    char: cython.Py_UCS4
    for char in word:
        if not "a" <= char <= "z":
            return False
    return len(word) > 0


def _kind(word: str) -> Kind:
    if word in _PAUSES:
        return Kind.PAUSE
    if word == BREAK_MARK:
        return Kind.BREAK
    if word[:1] in _SENTENCE_ENDS:
        return Kind.END
    if word in CLOSERS:
        return Kind.CLOSER
    return Kind.WORD if word[0].isalnum() or (word[1:2].isalpha() and word[0] in "'<") else Kind.SYMBOL


def are_hyphenated(spellings: Sequence[str]) -> Bools:
    return np.array([spelling.endswith("-") and spelling[0].isalnum() for spelling in spellings], dtype=np.bool_)


def are_capitalised(spellings: list[str]) -> Bools:
    result = np.zeros(len(spellings), dtype=np.bool_)
    flags: cython.uchar[::1] = result.data
    for index in range(len(spellings)):
        spelling: str = spellings[index]
        flags[index] = len(spelling) > 1 and not "a" <= spelling[0] <= "z" and spelling.istitle()
    return result


def words_of(tokens: Sequence[str], language: Language, known: Callable[[list[str]], set[str]]) -> list[str]:
    """The word that each token stands for: lower case, without its hyphen, hash or elongation."""
    words: list[str] = []
    stretched = {}
    token: str
    for token in tokens:
        word: str = token if _is_lower_ascii(token) else token.lower()
        if not (_is_lower_ascii(word) or (word.isascii() and word.isalnum())):
            word = _plain(word)
        if has_triple(word):
            stretched[len(words)] = _shorter_spellings(word)
        words.append(word)
    if stretched:
        real = known(list(chain(*stretched.values())))
        for index, spellings in stretched.items():
            words[index] = next(filter(real.__contains__, spellings), spellings[-1])
    respelled: dict[str, str] = language.words
    return [respelled.get(word, word) for word in words]


@cython.ccall
def has_triple(word: str) -> cython.bint:
    for index in range(2, len(word)):  # noqa: SIM110 (a generator would not be compiled to a loop)
        if word[index] == word[index - 1] == word[index - 2]:
            return True
    return False


def _plain(token: str) -> str:
    if token.isascii() and (stem := token.removesuffix("-")).isalnum():
        return stem
    first = token[:1]
    if first.isalnum() or (first == "#" and len(token) > 1):
        is_address = "://" in token or token.startswith("www.")
        return "<url>" if is_address else normalize("NFKC", token).lower().strip("#-").replace(" ", "")
    if first == "@" and len(token) > 1:
        return "<name>"
    if first and first in _SENTENCE_ENDS:
        return "?" if "?" in token else "!" if "!" in token else "." if token in (".", "。") else "..."
    if first and first in "“”„«»":
        return '"'
    if token.startswith(MASK):
        return MASK
    # An emoji loses its skin tone and whatever is joined to it.
    return _REPEATED_MOUTH.sub(r"\1", token[:_LONGEST_WORD]) if first.isascii() else first


def _shorter_spellings(word: str) -> list[str]:
    """With each run of three or more cut to two letters or one. The last is the guess if none is a known word."""
    parts = _ELONGATED.split(word[:_LONGEST_WORD])
    choices = [(part * 2, part) if index % 2 else (part,) for index, part in enumerate(parts)]
    spellings = ["".join(choice) for choice in islice(product(*choices), _MOST_SPELLINGS)]
    usual = "".join(choice[0] if choice[-1] in _OFTEN_DOUBLED else choice[-1] for choice in choices[:-2])
    return [*spellings, usual + "".join(parts[-2:])]
