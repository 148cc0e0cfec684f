"""The shipped word lists hold no duplicates and no contradictions."""

from collections import defaultdict
from itertools import combinations, product

import pytest

from polcli.lexicon.entries import WORD_CLASSES, Role
from polcli.lexicon.formats import load_lexicon
from polcli.lexicon.patterns import FIRST_WORD_SLOT, NO_SLOT, compile_patterns
from polcli.text.language import language, language_codes


@pytest.fixture(scope="module", params=language_codes())
def shipped(request):
    lang = language(request.param)
    lexicon = load_lexicon(lang)
    return lexicon.entries, compile_patterns(lexicon, lang, lexicon.entries)


def rivals(entries, patterns):
    """Pairs of graded entries that match the very same words, with the number of those."""
    claims = defaultdict(set)
    bounds = patterns.slot_bounds
    for row, number in zip(patterns.slots.tolist(), patterns.entries.tolist(), strict=True):
        if entries[number].role == Role.GRADED:
            slots = [
                patterns.slot_words[bounds[slot] : bounds[slot + 1]].tolist() if slot >= FIRST_WORD_SLOT else [-slot]
                for slot in row
                if slot != NO_SLOT
            ]
            for words in product(*slots):
                claims[words].add(number)
    pairs = {(a, b, len(words)) for words, numbers in claims.items() for a, b in combinations(sorted(numbers), 2)}
    for a, b, length in sorted(pairs):
        first, second = entries[a], entries[b]
        same_sense = first.tags == second.tags or first.tags & second.tags
        # An exact spelling is listed in order to overrule a stem.
        if same_sense and first.term.startswith("=") == second.term.startswith("="):
            yield first, second, length


def named(*entries):
    return " ~ ".join(f"{entry.place.rsplit('/', 1)[1]} {entry.term} {entry.grade}" for entry in entries)


def test_no_term_is_listed_twice(shipped):
    places = defaultdict(list)
    for entry in shipped[0]:
        places[entry.term, entry.role, entry.tags].append(entry)
    assert [named(*same) for same in places.values() if len(same) > 1] == []


def test_no_word_has_two_entries_and_no_phrase_has_both_signs(shipped):
    clashes = [
        named(first, second)
        for first, second, length in rivals(*shipped)
        if first.grade * second.grade < 0 or (length == 1 and not first.stemmed)
    ]
    assert clashes == []


def test_every_entry_can_match(shipped):
    entries, patterns = shipped
    unused = [entries[number] for number in set(range(len(entries))) - set(patterns.entries.tolist())]
    assert [named(entry) for entry in unused if entry.role not in WORD_CLASSES or " " in entry.term] == []


def test_grades_stay_on_the_scale(shipped):
    assert [
        named(entry)
        for entry in shipped[0]
        if max(abs(entry.grade), abs(entry.negated or 0)) > 4 + 4 * ("site-text" in entry.place)
    ] == []


def test_no_class_is_defined_twice():
    for code in language_codes():
        lines = [line for path in language(code).folder.glob("*.tsv") for line in path.read_text().splitlines()]
        names = [line.split("\t")[0] for line in lines if line.startswith("@") and "|" in line.split("\t")[1]]
        assert len(names) == len(set(names))
