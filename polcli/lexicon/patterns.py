# cython: language_level=3
"""Compile a lexicon's terms into arrays.

A term is a row of slots, each a set of words. Optional slots and gaps are spelled out as separate variants of the term.
"""

import re
from collections.abc import Collection
from itertools import chain, pairwise, product
from math import prod
from typing import NamedTuple

import numpy as np

from polcli.arrays import Hashes, Ints, offsets, spans
from polcli.errors import InputError
from polcli.hashing import hash_strings
from polcli.lexicon.entries import WORD_CLASSES, Entry, Lexicon
from polcli.records.block import shown
from polcli.text.language import Language
from polcli.text.spelling import has_triple, kinds_of
from polcli.text.tagger import TAGS
from polcli.text.tokenizer import Tokenizer
from polcli.text.vocabulary import BREAK

# Slots that are not sets of words: padding, a wildcard, a clause's edge, and a wildcard for each tag.
NO_SLOT, ANY_WORD, EDGE, FIRST_TAG_SLOT = range(4)
FIRST_WORD_SLOT = FIRST_TAG_SLOT + len(TAGS)
STEM_MARK = "~"
MOST_SLOTS = 16
MOST_VARIANTS = 1000

Options = list[tuple[int, ...]]
_SPECIAL_SLOTS: dict[str, Options] = {
    "*": [(ANY_WORD,)],
    "*?": [(), (ANY_WORD,)],
    "...": [(ANY_WORD,) * count for count in range(4)],
    "^": [(EDGE,)],
    "$": [(EDGE,)],
    **{f"<{tag}>": [(FIRST_TAG_SLOT + number,)] for number, tag in enumerate(TAGS)},
}
_CHOICE = r"(?:@[a-z]+|=?'?\w(?:[\w'-]|[.,](?=\d))*(?:\([\w/']+\))?|=?[&%+,])"
_CHOICES = re.compile(rf"{_CHOICE}(?:\|{_CHOICE})*\??")


class Patterns(NamedTuple):
    words: Hashes  # of every word and stem in a slot
    kinds: Ints
    uses_stems: bool
    slot_bounds: Ints  # where each slot's run of `slot_words` starts
    slot_words: Ints
    word_roles: Ints  # for each word, a bit for each role that it has on its own
    slots: Ints  # a row for each variant
    entries: Ints  # the entry of each variant


def spell_out(slot: str, classes: dict[str, str], place: str, depth: int = 0) -> list[str]:
    """Each form that a slot allows; "" if it is optional."""
    if slot.isalpha():
        return [slot]
    if not _CHOICES.fullmatch(slot):
        if re.search(r"^[^\\]*\w\w[|(]\w", slot):
            raise InputError(f"{place}: {shown(slot)} is no pattern. Write choices as a|b, endings as a(s/ed).")
        return ["=" + (slot[1:] if slot.startswith("\\") and len(slot) > 1 else slot)]
    forms = [""] if slot.endswith("?") else []
    for choice in slot.removesuffix("?").split("|"):
        if choice.startswith("@"):
            if choice not in classes or depth > MOST_SLOTS:
                raise InputError(f"{place}: the class {choice} is not defined. Give it a line of words.")
            forms += spell_out(classes[choice], classes, place, depth + 1)
        else:
            stem, _, endings = choice.removesuffix(")").partition("(")
            forms += [stem, *(stem + ending for ending in endings.split("/") if ending)]
    return forms


def is_wildcard(slot: str) -> bool:
    return slot in _SPECIAL_SLOTS


class _Compiler:
    def __init__(self, lexicon: Lexicon, language: Language, entries: list[Entry]) -> None:
        self._language = language
        self.word_numbers: dict[str, int] = {}
        self.word_sets: dict[tuple[int, ...], int] = {}
        self._options: dict[bool, dict[str, Options]] = {False: dict(_SPECIAL_SLOTS), True: dict(_SPECIAL_SLOTS)}
        self._forms: dict[str, list[str]] = {}
        for entry in entries:
            for slot in entry.term.split():
                if slot not in self._forms and slot not in _SPECIAL_SLOTS:
                    self._forms[slot] = spell_out(slot, lexicon.classes, entry.place)
        self._words = _read_as_text({form.removeprefix("=") for form in chain(*self._forms.values())}, language)

    def variants(self, entry: Entry) -> Options:
        known = self._options[entry.stemmed]
        options = [known.get(slot) or known.setdefault(slot, self._compile(slot, entry)) for slot in entry.term.split()]
        if len(options) == 1:
            variants = options[0]
        elif entry.role in WORD_CLASSES:
            raise InputError(f"{entry.place}: {shown(entry.term)} is a phrase, and its role is for words. Shorten it.")
        elif prod(map(len, options)) <= MOST_VARIANTS:
            variants = [sum(choice, ()) for choice in product(*options)]
        else:
            raise InputError(f"{entry.place}: {shown(entry.term)} has too many optional parts. Split it in two.")
        variants = [variant for variant in variants if max(variant, default=NO_SLOT) >= FIRST_WORD_SLOT]
        if max(map(len, variants), default=0) > MOST_SLOTS:
            raise InputError(f"{entry.place}: {shown(entry.term)} is longer than {MOST_SLOTS} words. Shorten it.")
        return variants

    def _compile(self, slot: str, entry: Entry) -> Options:
        """Forms of one word share a slot. A form such as "don't" is an option of its own."""
        options: Options = []
        singles = []
        for form in self._forms[slot]:
            words = self._words[form.removeprefix("=")]
            if entry.stemmed and not form.startswith("="):
                words = [STEM_MARK + self._language.stem(word) for word in words]
            numbers = [self.word_numbers.setdefault(word, len(self.word_numbers)) for word in words]
            if len(numbers) == 1:
                singles += numbers
            else:
                options.append(tuple(self._slot([number]) for number in numbers))
        return [*options, (self._slot(singles),)] if singles else options

    def _slot(self, words: list[int]) -> int:
        return self.word_sets.setdefault(tuple(sorted(set(words))), FIRST_WORD_SLOT + len(self.word_sets))

    def slot_contents(self) -> list[tuple[int, ...]]:
        """A token has one number, its word's if that is listed: so a slot with a stem also holds its listed words."""
        contents = [(), *[()] * (FIRST_WORD_SLOT - 1), *self.word_sets]
        if not self.uses_stems:
            return contents
        listed: dict[int | None, list[int]] = {}
        for word, number in self.word_numbers.items():
            if not word.startswith(STEM_MARK):
                listed.setdefault(self.word_numbers.get(STEM_MARK + self._language.stem(word)), []).append(number)
        return [tuple({*words, *(same for word in words for same in listed.get(word, ()))}) for words in contents]

    @property
    def uses_stems(self) -> bool:
        return len(self._options[True]) > len(_SPECIAL_SLOTS)


def _read_as_text(forms: Collection[str], language: Language) -> dict[str, list[str]]:
    """The words that the tokeniser makes of each form, so that a term matches however it was typed."""
    respelled = language.splits.keys() | language.words.keys()
    words = {form: [form] for form in forms if form.isalpha() and form.islower() and form not in respelled}
    odd = [form for form in forms if form not in words or not form.isascii() or has_triple(form)]
    batch = Tokenizer(language).from_texts(odd)
    tokens, names = batch.tokens.tolist(), batch.vocabulary.words
    for form, (start, end) in zip(odd, pairwise(batch.document_starts.tolist()), strict=True):
        words[form] = [names[token] for token in tokens[start:end] if token != BREAK]
    return words | {elision: [elision] for elision in language.elisions}


def compile_patterns(lexicon: Lexicon, language: Language, entries: list[Entry]) -> Patterns:
    compiler = _Compiler(lexicon, language, entries)
    variants = list(map(compiler.variants, entries))
    rows = list(chain(*variants))
    lengths = np.array(list(map(len, rows)), dtype=np.intp)
    slots = np.full((len(rows), lengths.max(initial=2)), NO_SLOT, dtype=np.int32)
    slots[np.arange(slots.shape[1]) < lengths[:, None]] = list(chain(*rows))
    contents = compiler.slot_contents()
    slot_bounds = offsets(np.array(list(map(len, contents))))
    slot_words = np.array(list(chain(*contents)), dtype=np.int32)
    row_entries = np.repeat(np.arange(len(entries), dtype=np.int32), list(map(len, variants)))
    roles = np.array([entry.role for entry in entries], dtype=np.int64)[row_entries]
    word_roles = np.zeros(len(compiler.word_numbers), dtype=np.int64)
    alone = slots[lengths == 1, 0]
    sizes = np.diff(slot_bounds)[alone]
    np.bitwise_or.at(
        word_roles, slot_words[spans(slot_bounds[alone], sizes)], np.repeat(1 << roles[lengths == 1], sizes)
    )
    is_searched = ~np.isin(roles, WORD_CLASSES)
    return Patterns(
        words=hash_strings(list(compiler.word_numbers)),
        kinds=kinds_of([word.removeprefix(STEM_MARK) for word in compiler.word_numbers]),
        uses_stems=compiler.uses_stems,
        slot_bounds=slot_bounds,
        slot_words=slot_words,
        word_roles=word_roles,
        slots=slots[is_searched],
        entries=row_entries[is_searched],
    )
