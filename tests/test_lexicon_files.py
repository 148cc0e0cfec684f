"""The shipped word lists hold no duplicates and no contradictions."""

from collections import defaultdict

import numpy as np
import pytest
from scipy import sparse

from polcli.lexicon.entries import WORD_CLASSES, Role
from polcli.lexicon.formats import load_lexicon
from polcli.lexicon.patterns import NO_SLOT, compile_patterns
from polcli.lexicon.topics import Use, trades
from polcli.text.language import language, language_codes


@pytest.fixture(scope="module", params=language_codes())
def shipped(request):
    lang = language(request.param)
    lexicon = load_lexicon(lang)
    return lexicon.entries, compile_patterns(lexicon, lang, lexicon.entries)


def rivals(entries, patterns):
    """Pairs of graded entries that match the very same words, with the number of those."""
    holds = sparse.csr_array((np.ones(len(patterns.slot_words)), patterns.slot_words, patterns.slot_bounds))
    overlaps = (holds @ holds.T > 0).toarray() | np.eye(holds.shape[0], dtype=bool)  # a wildcard meets only itself
    is_graded = np.array([entry.role == Role.GRADED for entry in entries])[patterns.entries]
    lengths, pairs = (patterns.slots != NO_SLOT).sum(axis=1), set()
    for length in np.unique(lengths).tolist():
        rows = np.flatnonzero(is_graded & (lengths == length))
        same = np.all([overlaps[slots][:, slots] for slots in patterns.slots[rows, :length].T], axis=0)
        pairs |= {(a, b, length) for a, b in patterns.entries[rows][np.argwhere(same)].tolist() if a < b}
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


@pytest.mark.parametrize("code", language_codes())
def test_every_language_has_the_english_topics_and_trades(code):
    def topics(lists):
        return {term.topic for terms in lists.values() for term in terms if term.use < Use.CUE} - {"time of visit"}

    english, own = trades(language("en")), trades(language(code))
    assert (own.keys(), topics(own)) == (english.keys(), topics(english))
