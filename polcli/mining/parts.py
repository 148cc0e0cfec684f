# cython: boundscheck=False, wraparound=False
"""What each token does in its sentence, as bits."""

from enum import IntFlag, auto
from functools import cache
from typing import NamedTuple

import cython
import numpy as np

from polcli.arrays import Bools, Ints, view
from polcli.hashing import HashTable, hash_strings
from polcli.lexicon.matcher import Spans
from polcli.lexicon.topics import Use, trades
from polcli.text.batch import Batch
from polcli.text.language import Language
from polcli.text.spelling import Kind
from polcli.text.tagger import Tag
from polcli.text.vocabulary import BREAK, Vocabulary


class Part(IntFlag):
    """A language's parts.tsv names these in lower case."""

    NOUN = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    VERB = auto()
    COPULA = auto()
    DETERMINER = auto()
    PRONOUN = auto()
    PERSON = auto()
    IT = auto()
    THEY = auto()
    PREPOSITION = auto()
    OF = auto()
    THAN = auto()
    AND = auto()
    COMMA = auto()
    CONTRAST = auto()
    STOP = auto()
    BREAK = auto()
    # A word with none of the above gets one from the tagger. These only add to it.
    ABOUT = auto()
    RELATIVE = auto()
    DEFINITE = auto()
    DEMONSTRATIVE = auto()
    NEGATOR = auto()
    EXCESS = auto()
    SCALAR = auto()
    CLASSING = auto()
    MIDDLING = auto()
    PLAIN = auto()
    PLURAL = auto()
    HYPHENATED = auto()  # to the next word
    OPINION = auto()


class Clues(NamedTuple):
    """The positions that show where a mention may be."""

    terms: Ints
    verdicts: Ints


MAIN = Part.ABOUT - 1
_BY_TAG = {
    **dict.fromkeys([Tag.NOUN, Tag.PROPN], Part.NOUN),
    **dict.fromkeys([Tag.VERB, Tag.AUX], Part.VERB),
    **dict.fromkeys([Tag.ADV, Tag.PART], Part.ADVERB),
    Tag.ADJ: Part.ADJECTIVE,
    Tag.ADP: Part.PREPOSITION,
    Tag.CCONJ: Part.AND,
    Tag.DET: Part.DETERMINER,
    Tag.NUM: Part.DETERMINER,
    Tag.PRON: Part.PRONOUN,
    Tag.SCONJ: Part.STOP,
}
_TAG_PARTS = np.array([_BY_TAG.get(tag, 0) for tag in Tag], dtype=np.int32)
_KIND_PARTS = np.array([{Kind.PAUSE: Part.STOP, Kind.BREAK: Part.BREAK}.get(kind, 0) for kind in Kind], dtype=np.int32)

_MAIN = cython.declare(cython.int, MAIN)
_NOUN = cython.declare(cython.int, Part.NOUN)
_ADJECTIVE = cython.declare(cython.int, Part.ADJECTIVE)
_HYPHENATED = cython.declare(cython.int, Part.HYPHENATED)
_OPINION = cython.declare(cython.int, Part.OPINION)
_PLAIN = cython.declare(cython.int, Part.PLAIN)
_SCALAR = cython.declare(cython.int, Part.SCALAR)
_COPULA = cython.declare(cython.int, Part.COPULA)
_OF = cython.declare(cython.int, Part.OF)
_BREAK = cython.declare(cython.int, Part.BREAK)


@cache
def _listed_parts(language: Language) -> tuple[HashTable, Ints]:
    parts: dict[str, int] = {}
    for part in Part:
        parts |= {word: parts.get(word, 0) | part.value for word in language.parts.get(str(part.name).lower(), ())}
    if language.tagger_name is None:
        parts |= {word: parts.get(word, 0) | _PLAIN for word in language.stopwords}
        parts = dict.fromkeys(_describing_words(language), _SCALAR) | parts
    return HashTable(hash_strings(list(parts))), np.array([*parts.values(), 0], dtype=np.int32)


def _describing_words(language: Language) -> set[str]:
    """The adjectives of its topic lists, which no tagger would find; but none that is also a term."""
    terms = [term for own in trades(language).values() for term in own]
    adjectives, nouns = (
        {word for term in terms if term.use in uses and " " not in term.pattern for word in term.pattern.split("|")}
        for uses in ((Use.PRAISE, Use.BLAME), (Use.THING, Use.NAME, Use.FAULT, Use.ATTRIBUTE))
    )
    return adjectives - nouns


def _type_parts(vocabulary: Vocabulary, new: slice) -> Ints:
    table, listed = _listed_parts(vocabulary.language)
    result = listed[table.find(vocabulary.word_hashes[new])]
    result = np.where(result, result, _KIND_PARTS[vocabulary.kinds[new]])
    parts: cython.int[::1] = result.data
    endings, plural = vocabulary.language.plural_endings, Part.PLURAL.value
    index: cython.Py_ssize_t
    spelling: str
    for index, spelling in enumerate(vocabulary.spellings[new]):
        if spelling.endswith(endings) and not spelling.endswith("ss"):
            parts[index] |= plural
        if "/" in spelling or "@" in spelling:  # an address
            parts[index] |= _PLAIN
    result[vocabulary.is_hyphenated[new]] |= _HYPHENATED
    return result


def _open_words(batch: Batch, parts: Ints, is_open_type: Bools, clues: Clues | None) -> Ints:
    """In a sentence with a term; with a pronoun that may point back to one; or with a verdict on "the" something."""
    flags = np.full(len(batch.sentence_starts), clues is None)
    if clues is not None:
        held = np.bitwise_or.reduceat(parts, batch.sentence_starts)
        with_term, with_verdict = (np.searchsorted(batch.sentence_starts, each) - 1 for each in clues)
        flags[with_term] = True
        flags |= np.roll(flags, 1) & (held & (Part.IT | Part.THEY).value != 0)
        flags[with_verdict] |= held[with_verdict] & Part.DEFINITE.value != 0
    is_wanted: cython.uchar[::1] = flags.data
    is_open: cython.uchar[::1] = is_open_type.data
    breaks: cython.Py_ssize_t[::1] = batch.sentence_starts.data
    tokens: cython.int[::1] = view(batch.tokens, np.int32)
    result = np.empty(len(tokens), dtype=np.int32)
    positions: cython.int[::1] = result.data
    count: cython.Py_ssize_t = 0
    for sentence in range(len(breaks) - 1):
        if is_wanted[sentence]:
            for position in range(breaks[sentence], breaks[sentence + 1]):
                positions[count] = position
                count += is_open[tokens[position]]
    return result[:count]


def _guessed_parts(batch: Batch, parts: Ints, positions: Ints) -> Ints:
    """With no tagger, an opinion is an adjective, and a noun is what follows an article or has a German capital."""
    is_noun = parts[positions - 1] & (Part.DETERMINER | Part.OF).value != 0
    if batch.vocabulary.language.capitalises_nouns:
        is_noun = batch.vocabulary.is_capitalised[batch.tokens[positions]] & (batch.tokens[positions - 1] != BREAK)
    is_noun &= parts[positions] & _PLAIN == 0
    return np.where(parts[positions] & _OPINION, _ADJECTIVE, _NOUN * is_noun).astype(np.int32)


def parts_of(batch: Batch, opinions: Spans, clues: Clues | None) -> Ints:
    """For each position. Tags are dear, so given `clues`, only sentences that can matter get any."""
    vocabulary = batch.vocabulary
    type_parts = vocabulary.table("parts", lambda new: _type_parts(vocabulary, new))
    result = type_parts.take(batch.tokens)
    mark(result, opinions.start, opinions.end, Part.OPINION)
    open_words = _open_words(batch, result, (type_parts & MAIN == 0) & (vocabulary.kinds == Kind.WORD), clues)
    parts: cython.int[::1] = result.data
    positions: cython.int[::1] = open_words.data
    if batch.is_tagged:
        tagged: cython.int[::1] = _TAG_PARTS.take(batch.tags(open_words)).data
        for index in range(len(positions)):
            parts[positions[index]] |= tagged[index]
    else:
        result[open_words] |= _guessed_parts(batch, result, open_words)
    for position in range(len(parts) - 2, 0, -1):
        if parts[position] & _SCALAR and parts[position - 1] & _COPULA and not parts[position + 1] & (_OF | _NOUN):
            parts[position] = parts[position] & ~_MAIN | _ADJECTIVE  # "was dim" and "were kind", whatever their tags
        if parts[position] & _HYPHENATED:  # "stir-fried" and "built-in" are adjectives, and "key-board" is a noun
            whole = _NOUN if parts[position + 1] & _NOUN else _ADJECTIVE
            parts[position] = parts[position] & ~_MAIN | whole
            if not parts[position + 1] & _BREAK:
                parts[position + 1] = parts[position + 1] & ~_MAIN | whole
    return result


def mark(token_parts: Ints, span_starts: Ints, span_ends: Ints, added: cython.int, removed: cython.int = 0) -> None:
    """A break stays a break."""
    parts: cython.int[::1] = token_parts.data
    starts: cython.int[::1] = view(span_starts, np.int32)
    ends: cython.int[::1] = view(span_ends, np.int32)
    for span in range(len(starts)):
        for position in range(starts[span], ends[span]):
            if not parts[position] & _BREAK:
                parts[position] = parts[position] & ~removed | added
