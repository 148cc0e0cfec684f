"""Make a batch from raw texts, or from the tokens and tags that pol-tag wrote."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from polcli.arrays import Ints, spans
from polcli.hashing import MISSING, HashTable, hash_spans, hash_strings
from polcli.text.batch import Batch
from polcli.text.chunks import ChunkCache, cut_chunks
from polcli.text.language import Language
from polcli.text.spelling import BREAK_MARK, CLOSERS, strip_markup, token_finder
from polcli.text.tagger import TAGS, Tag
from polcli.text.vocabulary import BREAK, Kind, Vocabulary

Sentences = Sequence[str]
_CASES = (str.lower, str.capitalize, str.upper)
_CHUNK_OR_TAB = re.compile(r"[^\t]+|\t")


class Tokenizer:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._find_tokens = token_finder(language)
        self._forget()

    def _forget(self) -> None:
        """Start with empty caches, to bound memory. Batches already made keep the old vocabulary."""
        self._vocabulary = Vocabulary(self.language)
        number = self._vocabulary.number
        splits = {case(whole): case(parts).split() for whole, parts in self.language.splits.items() for case in _CASES}
        # Numbered first, so that a type's number tells whether it is split.
        number(list(splits))
        self._halves = np.array([[BREAK, BREAK], *map(number, splits.values())])
        self._negated_hosts = {
            whole[:-1]: number(parts) for whole, parts in splits.items() if parts[1].lower().endswith("n't")
        }
        self._tails = number([case(tail) for tail in self.language.tails for case in _CASES])
        self._closers = number(list(CLOSERS))
        self._apostrophe = number(["'"])[0]
        self._raw = ChunkCache(self._vocabulary, self._read_raw_chunks)
        self._given = ChunkCache(self._vocabulary, lambda chunks: number(_CHUNK_OR_TAB.findall(chunks)))

    def from_texts(self, texts: Sequence[str]) -> Batch:
        if self._raw.is_full:
            self._forget()
        tokens, starts = self._raw.look_up(map(strip_markup, texts))
        spare = np.concatenate([self._mend_contractions(tokens), self._spare_breaks(tokens, starts)])
        spare.sort()
        return Batch(self._vocabulary, np.delete(tokens, spare), starts - np.searchsorted(spare, starts))

    def from_tokens(self, tokens: Sequence[Sentences], tags: Sequence[Sentences | None]) -> Batch:
        if self._given.is_full:
            self._forget()
        types, starts = self._given.look_up(map(f" {BREAK_MARK} ".join, tokens))
        return Batch(self._vocabulary, types, starts, partial(_read_tags, tags, starts))

    def _read_raw_chunks(self, chunks: str) -> Ints:
        tokens = self._vocabulary.number(self._find_tokens(chunks))
        whole = np.flatnonzero((tokens < len(self._halves)) & (tokens != BREAK))
        tokens[whole], second_halves = self._halves[tokens[whole]].T
        tokens = np.insert(tokens, whole + 1, second_halves)
        ends = np.flatnonzero(self._vocabulary.kinds[tokens] == Kind.END) + 1
        return np.insert(tokens, ends + np.isin(tokens[ends], self._closers), BREAK)

    def _mend_contractions(self, tokens: Ints) -> Ints:
        """Rewrite "didn 't", "didn t" and "didn ' t" in place. Returns the positions of spare apostrophes."""
        spare: list[int] = []
        if len(self._tails):
            for tail in np.flatnonzero((tokens >= self._tails.min()) & (tokens <= self._tails.max())).tolist():
                host = tail - 2 if tokens[tail - 1] == self._apostrophe else tail - 1
                halves = self._negated_hosts.get(self._vocabulary.spellings[tokens[host]])
                if halves is not None:
                    tokens[host], tokens[tail] = halves
                    spare += range(host + 1, tail)
        return np.array(spare, dtype=np.intp)

    def _spare_breaks(self, tokens: Ints, starts: Ints) -> Ints:
        """All but one BREAK of each run, and those within "! ! !"; but each document keeps its first."""
        breaks = np.flatnonzero(tokens == BREAK)
        opens_document = np.zeros(len(breaks), dtype=bool)
        opens_document[np.searchsorted(breaks, starts)] = True
        opens_run = np.diff(breaks, prepend=-2) > 1
        run = np.cumsum(opens_run) - 1
        run_opens_document = np.bincount(run, opens_document) > 0
        goes_on = self._vocabulary.kinds[tokens.take(breaks + 1, mode="clip")] == Kind.END
        return breaks[~(opens_document | (opens_run & ~run_opens_document[run] & ~goes_on))]


def _read_tags(tags: Sequence[Sentences | None], document_starts: Ints) -> Ints:
    """A tag for each position; MISSING in documents that have none, or not one for each token."""
    data, starts, lengths, firsts = cut_chunks(f" {BREAK_MARK} ".join(sentences or ()) for sentences in tags)
    numbers = HashTable(hash_strings([*TAGS, BREAK_MARK])).find(hash_spans(data, starts, lengths))
    numbers[numbers == len(TAGS)] = Tag.PUNCT
    counts = np.diff(firsts)
    fits = np.flatnonzero(counts == np.diff(document_starts))
    given = np.full(document_starts[-1] + 1, MISSING)
    given[spans(document_starts[fits], counts[fits])] = numbers[spans(firsts[fits], counts[fits])]
    return given
