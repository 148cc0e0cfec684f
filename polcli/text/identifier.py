"""Tell each text's language: by its words, and where those say little, by its collection."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from polcli.arrays import Bools, Floats, Ints
from polcli.records.fields import DEFAULT_LANGUAGE
from polcli.text.letters import composed, leaders
from polcli.text.other_languages import CHARACTERS_READ, in_latin_script, in_other_script
from polcli.text.word_lists import word_lists

_GLANCED_WORDS, _READ_WORDS = 6, 48
_CLEAR_LEAD, _FAIR_LEAD, _SLIGHT_LEAD = 120, 80, 40  # in points
# Points for each word. Text in a language that we offer has about 45, and most others have under 20.
_FAMILIAR, _STRANGE = 28, 18
_FEWEST_WORDS, _FEWEST_LETTERS = 3, 16  # for the detector to be asked
# In fewer words than this it takes Dutch for Afrikaans, and Spanish for Galician or Catalan.
_NEIGHBOURS, _FEWEST_FOR_A_NEIGHBOUR = ("af", "ca", "gl"), 8
_MOST_ENGLISH_ON_TRUST = 12  # words
_LONGEST_MUTE = 3  # characters: "N/A" says nothing of its collection
_POINTS_PER_NAT = 10
_LEAST_SHARE = 0.001  # so one word is never enough to leave a collection that is all in one language, and two may be
_ROUNDS = 3
_OPENING_TEXTS = 200
_OPENING_WORTH = 20  # in texts of a later block


class Identifier:
    """The collection is a model's, if `learned` counts its texts. Or it is the block and the input's opening."""

    def __init__(self, learned: Iterable[tuple[str, int]] = ()) -> None:
        self._opening = Counter(dict(learned))
        self._is_fixed = bool(self._opening)

    @property
    def is_settled(self) -> bool:
        """From now on no block changes what a later one gets, so they may go to different processes."""
        return self._is_fixed or self._opening.total() >= _OPENING_TEXTS

    def see(self, languages: list[str]) -> None:
        if not self.is_settled:
            self._opening.update(languages)

    def languages(self, texts: list[str]) -> list[str]:
        lists, texts = word_lists(), composed(texts)
        # The middle, since a review may open with a title in another language.
        points, words = lists.points(texts, _GLANCED_WORDS, from_middle=True)
        chosen, leads, best = leaders(points, np.zeros(len(lists.codes)))
        is_clear = (leads >= _CLEAR_LEAD) & (best >= _FAMILIAR * words)
        unclear = np.flatnonzero(~is_clear)
        points, is_placed, others = _studied(list(map(texts.__getitem__, unclear.tolist())))
        counts, foreign = self._counts(chosen[is_clear], points[is_placed], Counter(others.values()))
        chosen[unclear] = leaders(points, _head_starts(counts))[0]
        found: list[str] = np.array(lists.codes, dtype=object)[chosen].tolist()
        if foreign and foreign.most_common(1)[0][1] > counts.max():
            is_weak = ~is_placed | (points.max(axis=1) < _CLEAR_LEAD)
            others = dict.fromkeys(np.flatnonzero(is_weak).tolist(), foreign.most_common(1)[0][0]) | others
        for row, code in others.items():
            found[unclear[row]] = code
        return found

    def _counts(self, clear: Ints, unclear: Ints, foreign: Counter[str]) -> tuple[Floats, Counter[str]]:
        """The collection's texts in each language that we offer, by expectation-maximisation; and in the others."""
        codes, scale = word_lists().codes, min(_OPENING_WORTH / max(self._opening.total(), 1), 1)
        counts = np.array([self._opening[code] for code in codes], dtype=np.float64)
        if self._is_fixed:
            return counts, Counter({code: n for code, n in self._opening.items() if code not in codes})
        foreign.update({code: round(n * scale) for code, n in self._opening.items() if code not in codes})
        sure = counts * scale + np.bincount(clear, minlength=len(codes)) + (np.array(codes) == DEFAULT_LANGUAGE)
        odds = np.exp((unclear - unclear.max(axis=1, keepdims=True)) / _POINTS_PER_NAT)
        counts = sure + 1
        for _ in range(_ROUNDS):
            counts = sure + counts * (odds.T @ (1 / (odds @ counts)))
        return counts, foreign


def _studied(texts: list[str]) -> tuple[Ints, Bools, dict[int, str]]:
    """Their points; which seem to be in a language that we offer; and, by place, the languages of some that don't."""
    lists = word_lists()
    points, words = lists.points(texts, _READ_WORDS)
    likeliest, leads, best = leaders(points, np.zeros(len(lists.codes)))
    sizes = np.fromiter(map(len, texts), dtype=np.intp, count=len(texts))
    is_placed = (best >= _STRANGE * words) & (sizes > _LONGEST_MUTE)
    # English has no close neighbour, and the detector would take its slips of the pen for Danish.
    is_english = is_placed & (likeliest == lists.codes.index(DEFAULT_LANGUAGE)) & (leads >= _SLIGHT_LEAD)
    is_unfamiliar = (best < _FAMILIAR * words) & ~(is_english & (words <= _MOST_ENGLISH_ON_TRUST))
    is_plain = np.fromiter(map(str.isascii, texts), dtype=bool, count=len(texts))
    is_asked = np.where(is_plain, is_unfamiliar & (words >= _FEWEST_WORDS) & (sizes >= _FEWEST_LETTERS), words > 0)
    others: dict[int, str] = {}
    asked = np.flatnonzero(is_asked & (is_unfamiliar | (leads < _FAIR_LEAD)))
    for row, count, is_odd in zip(asked.tolist(), words[asked].tolist(), is_unfamiliar[asked].tolist(), strict=True):
        code = _detected(texts[row], count, is_odd)
        if code and code not in lists.codes and (code not in _NEIGHBOURS or count >= _FEWEST_FOR_A_NEIGHBOUR):
            others[row], is_placed[row] = code, False
        elif code and code == lists.codes[likeliest[row]]:
            is_placed[row] = True
    points[~is_placed & (words > _FEWEST_WORDS)] //= 4  # or chance would add up in a text of no known language
    return points, is_placed, others


def _detected(text: str, words: int, is_unfamiliar: bool) -> str | None:
    """A letter that our languages lack is reason enough to take the detector's guess."""
    if not text.isascii() and word_lists().strange_letter.search(text, 0, CHARACTERS_READ):
        return in_other_script(text) or (in_latin_script(text, guesses=True) if words > 1 else None)
    is_enough = words >= _FEWEST_WORDS and len(text) >= _FEWEST_LETTERS
    return in_latin_script(text, guesses=False) if is_unfamiliar and is_enough else None


def _head_starts(counts: Floats) -> Floats:
    return np.round(_POINTS_PER_NAT * np.log(counts / (counts.sum() or 1) + _LEAST_SHARE))
