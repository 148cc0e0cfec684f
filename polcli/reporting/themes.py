"""What people praise and complain of: short phrases that mark a class, each with a sentence that shows it."""

import textwrap
from collections.abc import Iterator
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from polcli.arrays import Bools, Floats, Hashes, Ints, offsets, totals
from polcli.hashing import combine, mix
from polcli.reporting.sample import SIGNS, Sample
from polcli.reporting.words import classify, listed
from polcli.scorers.compose import compose
from polcli.scorers.contexts import CLEAR_GRADE
from polcli.scorers.hits import Hits
from polcli.scorers.rules import Lexicons
from polcli.text.batch import Batch
from polcli.text.markup import one_line
from polcli.text.tagger import Tag

LONGEST_PHRASE = 4
FEWEST_REVIEWS = 2
LEAST_LIFT = 1.5  # how many times as common in its class as in the other
LEAST_TOPIC_LIFT = 2.5  # the same, smoothed, for a phrase that holds no opinion of its own
NEUTRAL_SUPPORT = 0.3  # what a sentence with no opinion counts for
NAME_SHARE = 0.5  # a word tagged as a proper noun this often is a name
SUBJECT_SHARE = 0.15  # a noun in this many reviews names what they all are about
# "Fabric is thin" says more than "thin", and that more than "fabric".
PAIRED, OPINION, TOPIC = 2.0, 1.0, 0.5
HALF_GENERAL = 0.75  # the factor for "best platform"
UNFINISHED = 0.2  # the factor for "best social", where "media" follows
EXAMPLE_WORDS = 14
TRUST_MERIT = 4  # an example should not come from a review whose label is in doubt
_EXAMPLE_REVIEWS = 40
_FEWEST_FOR_SUBJECT = 50
_SHORTEST_ROOT = 5
_LONGEST_EXAMPLE = 300


class Mentions(NamedTuple):
    """Each place where a possible theme stands in a batch."""

    keys: Hashes
    starts: Ints
    lengths: Ints
    worth: Floats
    has_opinion: Bools
    leans: Floats  # the rules' score of its sentence
    is_specific: Bools  # for each position of the batch


def _phrase_keys(batch: Batch) -> Iterator[tuple[int, Hashes]]:
    """For each length, the hash of the phrase that starts at each position."""
    keys = words = batch.vocabulary.word_hashes.take(batch.tokens)
    for length in range(1, LONGEST_PHRASE + 1):
        yield length, keys
        keys = mix(combine(keys, np.roll(words, -length)))


def _is_name(batch: Batch, tags: Ints, is_noun: Bools) -> Bools:
    """Proper names, however this writer spelled them, and the nouns for what all the reviews are about."""
    words = np.unique(batch.vocabulary.word_hashes, return_inverse=True)[1].take(batch.tokens)
    pairs = np.unique(words[is_noun] * len(batch) + batch.document_of[is_noun[:-1]])
    reviews = np.bincount(pairs // len(batch), minlength=words.max() + 1)
    is_proper = np.bincount(words, tags == Tag.PROPN) > NAME_SHARE * np.bincount(words)
    return np.asarray((is_proper | (reviews > max(SUBJECT_SHARE * len(batch), _FEWEST_FOR_SUBJECT)))[words])


def _mentions(hits: Hits, lexicons: Lexicons) -> Mentions:
    batch = hits.batch
    words, tags = classify(batch, lexicons), batch.all_tags()
    is_noun = np.isin(tags, (Tag.NOUN, Tag.PROPN))
    is_graded = np.zeros(len(tags), dtype=bool)
    is_graded[hits.spans.end[hits.grades != 0] - 1] = True
    is_specific = words.specific & (is_noun | np.isin(tags, (Tag.ADJ, Tag.VERB, Tag.X)))
    is_specific &= is_graded | ~_is_name(batch, tags, is_noun)
    is_gap = ~words.spelled | np.isin(tags, (Tag.CCONJ, Tag.SCONJ))
    is_topic = is_noun | np.isin(tags, (Tag.ADJ, Tag.X))
    flags = np.pad([is_gap, words.content, is_specific, is_topic, is_graded], ((0, 0), (1, 0)))
    running = np.cumsum(flags, axis=1, dtype=np.int32)
    # "Not very soft" is no mention of "soft".
    is_turned = np.roll(words.turning, 1) | (np.roll(words.negator, 2) & np.roll(words.spelled, 1))
    opens = (words.content | words.turning) & ~is_turned
    is_unfinished = is_topic & ~is_graded & np.roll(is_noun, -1)
    parts = []
    for length, keys in _phrase_keys(batch):
        starts = np.flatnonzero(opens[:-length] & words.content[length - 1 : -1])
        gaps, content, specific, topics, graded = running[:, starts + length] - running[:, starts]
        is_pair = np.where(words.turning[starts], specific == content, (content > 1) & (topics > 0))
        single = np.select([graded > 0, topics > 0], [OPINION, TOPIC], 0) * (length == 1)
        worth = np.where(is_pair, PAIRED, single) * (gaps == 0) * (specific > 0)
        worth[specific < content] *= HALF_GENERAL
        worth[is_unfinished[starts + length - 1]] *= UNFINISHED
        kept = np.flatnonzero(worth)
        parts.append((keys[starts[kept]], starts[kept], np.full(len(kept), length), worth[kept], graded[kept] > 0))
    keys, starts, lengths, worth, has_opinion = map(np.concatenate, zip(*parts, strict=True))
    leans = totals(batch.sentence_of[hits.spans.start], hits.weights, len(batch.sentence_starts))
    return Mentions(keys, starts, lengths, worth, has_opinion, leans[batch.sentence_of[starts]], is_specific)


class _Finder:
    """Holds a row for each review that mentions a phrase, sorted by phrase."""

    def __init__(self, sample: Sample, lexicons: Lexicons) -> None:
        self._sample, self._matcher = sample, lexicons.matcher(sample.lang)
        self._tokenizer = lexicons.tokenizers[sample.lang]
        hits = compose(self._tokenizer.from_texts(sample.texts), self._matcher)
        self._batch = batch = hits.batch
        self._mentions = _mentions(hits, lexicons)
        phrases = np.unique(self._mentions.keys, return_inverse=True)[1]
        documents = batch.document_of[self._mentions.starts]
        self._rows = np.unique(phrases * len(batch) + documents, return_index=True)[1]
        self._phrases, self._documents = phrases[self._rows], documents[self._rows]
        self._reviews = np.bincount(self._phrases)

    def themes(self, sign: int) -> Iterator[dict[str, Any]]:
        """The strongest first. No two share a word that matters, or an example."""
        is_own, leans = self._sample.signs[self._documents] == sign, sign * self._mentions.leans[self._rows]
        strengths, bounds = self._strengths(sign, is_own, leans), offsets(self._reviews)
        used: list[str] = []
        examples: set[str] = set()
        for phrase in np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)].tolist():
            rows = np.arange(*bounds[phrase : phrase + 2])
            rows = rows[is_own[rows]]
            words, specific = self._words(self._rows[rows[0]])
            if any(self._are_akin(word, other) for word in specific for other in used):
                continue
            sentences = self._sentences(rows[leans[rows] >= 0][:_EXAMPLE_REVIEWS], sign)
            if example := next((sentence for sentence in sentences if sentence not in examples), None):
                used += specific
                examples.add(example)
                counts = {"reviews": len(rows), "in_other_class": int(self._reviews[phrase]) - len(rows)}
                yield {"phrase": " ".join(words), **counts, "example": example}

    def _strengths(self, sign: int, is_own: Bools, leans: Floats) -> Floats:
        """High for a phrase that is rare in the other class, and often stands in a sentence that leans its way."""

        def total(values: Floats | Bools) -> Floats:
            return totals(self._phrases, values, len(self._reviews))

        others = np.count_nonzero(self._sample.signs != sign)
        odds = len(self._batch) / others - 1 if others else 0
        own, expected = total(is_own), total(~is_own) * odds
        lift = (own + 1 + odds) / (expected + 1 + odds)
        has_opinion = 2 * total(self._mentions.has_opinion[self._rows]) > self._reviews
        is_opinion = has_opinion & (own >= FEWEST_REVIEWS) & (own >= LEAST_LIFT * expected)
        is_theme = is_opinion | ((own > FEWEST_REVIEWS) & (lift >= LEAST_TOPIC_LIFT))
        support = total(
            is_own * self._sample.trust[self._documents] * np.select([leans > 0, leans == 0], [1, NEUTRAL_SUPPORT], -1)
        ).clip(0)
        worth = total(self._mentions.worth[self._rows]) / self._reviews
        return np.asarray(worth * np.log(lift) * np.sqrt(support) * is_theme)

    def _words(self, mention: int) -> tuple[list[str], list[str]]:
        """All of them, and the specific ones."""
        places = self._mentions.starts[mention] + np.arange(self._mentions.lengths[mention])
        words = [self._batch.vocabulary.words[token] for token in self._batch.tokens[places]]
        return words, list(compress(words, self._mentions.is_specific[places]))

    def _are_akin(self, *words: str) -> bool:
        """Such as "crashes" and "crashing", "flattering" and "unflattering", or "big" and "large"."""
        short, long = sorted(words, key=len)
        stem = self._batch.vocabulary.language.stem
        are_synonyms = any(short in row and long in row for row in listed(self._sample.lang, "same"))
        return are_synonyms or stem(short) == stem(long) or (len(short) >= _SHORTEST_ROOT and short in long)

    def _sentences(self, rows: Ints, sign: int) -> list[str]:
        """Those with the phrase, as they were written. The best leans clearly its way and is easy to read."""
        if not len(rows):
            return []
        texts = [self._sample.texts[document] for document in self._documents[rows]]
        own_words = Hits(self._tokenizer.from_texts(texts), self._matcher).batch
        found = zip(self._documents[rows], texts, own_words.sentence_spans(), strict=True)
        pieces = [
            (piece, document)
            for document, text, spans in found
            for start, end in spans
            for piece in textwrap.wrap(one_line(text[start:end]), _LONGEST_EXAMPLE)
        ]
        sentences, documents = map(list, zip(*pieces, strict=True))
        batch, mention = self._tokenizer.from_texts(sentences), self._rows[rows[0]]
        keys = dict(_phrase_keys(batch))[int(self._mentions.lengths[mention])]
        holders = batch.document_of[keys[:-1] == self._mentions.keys[mention]]
        hits = compose(batch, self._matcher)
        against = totals(hits.documents, sign * hits.weights < 0, len(batch))
        merit = np.minimum(sign * hits.scores(), CLEAR_GRADE) - against - np.abs(batch.word_counts - EXAMPLE_WORDS) / 4
        merit += TRUST_MERIT * self._sample.trust[documents]
        return [sentences[index] for index in holders[np.argsort(-merit[holders], kind="stable")]]


def find_themes(sample: Sample, lexicons: Lexicons, top: int) -> dict[str, list[dict[str, Any]]]:
    """For each label its strongest themes, the commonest first."""
    finder = _Finder(sample, lexicons) if any(sample.texts) else None
    return {
        label: sorted(islice(finder.themes(sign), top), key=lambda theme: -theme["reviews"]) if finder else []
        for label, sign in SIGNS.items()
    }
