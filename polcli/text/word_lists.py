"""How much a text's words speak for each language that we offer. All that is known comes from its folder."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from polcli.arrays import Floats, Ints
from polcli.hashing import HashTable
from polcli.settings import lexicon_folder
from polcli.text.language import language_codes
from polcli.text.letters import AFFIX_BITS, Spelled, summed_rows, words_in

# What a word gives each language that lists it. Ten points make a language e times as likely.
_POINTS = {"text/stopwords.txt": 65, "text/common.txt": 50, "words*.tsv": 30}
_LOANWORD_POINTS = 30
_POINTS_PER_AFFIX_NAT = 7  # less than 10, since names and slips of the pen say little
_ALL_WORDS = 1 << 30
_COMMENT = re.compile("#.*")


class Points(NamedTuple):
    """A row for each text."""

    by_language: Ints
    words: Ints  # how many were read


class WordLists:
    def __init__(self) -> None:
        self.codes = language_codes()
        self._words = HashTable()
        listed = [
            (column, points, words := _listed(lexicon_folder(code), files), self._words.intern(words.hashes)[0])
            for column, code in enumerate(self.codes)
            for files, points in _POINTS.items()
        ]
        loanwords = self._words.intern(_listed(lexicon_folder("common"), "text/loanwords.txt").hashes)[0]
        of_words = np.zeros((len(self._words), len(self.codes)), dtype=np.int16)
        uses = np.zeros((len(self.codes), 1 << AFFIX_BITS))
        for column, points, words, numbers in reversed(listed):
            of_words[numbers, column] = points
            uses[column] += np.bincount(words.affixes.ravel(), minlength=1 << AFFIX_BITS)
        of_words[loanwords] = _LOANWORD_POINTS
        self._table = np.ascontiguousarray(np.vstack([_affix_points(uses), of_words]))

    @cached_property
    def strange_letter(self) -> re.Pattern[str]:
        """One that none of the languages writes, such as ł."""
        paths = (path for code in self.codes for files in _POINTS for path in lexicon_folder(code).glob(files))
        letters = {
            char for path in paths for char in re.findall(r"[^\W\x00-\x7f]", path.read_text(encoding="utf-8-sig"))
        }
        return re.compile(rf"(?i)[^\W\x00-\xbf{''.join(letters)}]")

    def points(self, texts: list[str], most_words: int, from_middle: bool = False) -> Points:
        """A word that no language lists counts by its first and last letters."""
        hashes, affixes, bounds = words_in(texts, most_words, from_middle)
        return Points(summed_rows(self._table, self._words.find(hashes), affixes, bounds), np.diff(bounds))


@cache
def word_lists() -> WordLists:
    return WordLists()


def _listed(folder: Path, files: str) -> Spelled:
    """With their accents, and without, as reviewers often write them."""
    text = _COMMENT.sub("", "\n".join(path.read_text(encoding="utf-8-sig") for path in folder.glob(files)))
    bare = "" if text.isascii() else normalize("NFD", text).encode("ascii", "ignore").decode()
    return words_in([text, bare], _ALL_WORDS)


def _affix_points(uses: Floats) -> Ints:
    """By the log of how much more each language's words have the affix than the others' do."""
    shares = uses / np.maximum(uses.sum(axis=1, keepdims=True), 1)
    usual = shares.mean(axis=0) + 1e-4
    return (_POINTS_PER_AFFIX_NAT * np.log((shares + 1e-4) / usual)).round().astype(np.int16).T
