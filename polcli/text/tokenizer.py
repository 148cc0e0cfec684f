"""Make a batch from raw texts, or from the tokens and tags that pol-tag wrote."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import local

import numpy as np

from polcli.arrays import Ints, end_to_end, spans
from polcli.hashing import MISSING, HashTable
from polcli.text import positions
from polcli.text.batch import Batch
from polcli.text.chunks import ChunkCache, Pieces, cut_chunks
from polcli.text.language import Language, language
from polcli.text.markup import BREAK_MARK, HARD_BREAK, respell_lines, strip_markup
from polcli.text.scanner import Scanner
from polcli.text.sentences import SentenceSplitter
from polcli.text.tagger import TAGS, Tag
from polcli.text.vocabulary import Vocabulary

Sentences = Sequence[str]
MOST_TYPES = 250_000
_MOST_CHARACTERS = 16 << 20
_MOST_CACHED_BYTES = 28 << 20


class Tokenizer:
    """Its vocabulary grows as it reads, so it is for one thread."""

    def __init__(self, spoken: Language) -> None:
        self.language = spoken
        self._scanner = Scanner(spoken)
        self._forget()

    def _forget(self) -> None:
        """Start with empty tables, to bound memory. Batches already made keep the old ones."""
        self._vocabulary = Vocabulary(self.language)
        self._splitter = SentenceSplitter(self._vocabulary)
        self._raw = ChunkCache(partial(_scan, self._scanner, self._vocabulary))
        self._given = ChunkCache(partial(_one_token_each, self._vocabulary))

    def _make_room(self) -> None:
        vocabulary = self._vocabulary
        if (
            len(vocabulary) > MOST_TYPES
            or vocabulary.characters > _MOST_CHARACTERS
            or self._raw.size > _MOST_CACHED_BYTES
        ):
            self._forget()

    def from_texts(self, texts: Sequence[str]) -> Batch:
        self._make_room()
        pieces = self._raw.look_up(map(strip_markup, texts))
        tokens = self._splitter.split(pieces)
        find_places = partial(positions.locate, texts, pieces, self._vocabulary, self._splitter)
        return Batch(self._vocabulary, tokens.types, tokens.document_starts, find_places, None, lambda: texts)

    def from_tokens(
        self,
        tokens: Sequence[Sentences],
        tags: Sequence[Sentences | None],
        read_texts: Callable[[], Sequence[str]] | None = None,
    ) -> Batch:
        """`read_texts` gives the texts that the tokens came from, should anyone ask where they stand."""
        self._make_room()
        pieces = self._given.look_up(_between_breaks(tokens))
        types, starts = pieces.codes >> 1, pieces.bounds[:-1].astype(np.intp)

        def locate() -> tuple[Ints, Ints]:
            found = np.full((2, len(types)), MISSING)
            if read_texts:
                own = self.from_texts(read_texts())
                same = [n for n, sentences in enumerate(own.token_lines()) if sentences == list(tokens[n])]
                counts = np.diff(starts)[same]
                found[:, spans(starts[same], counts)] = np.take(
                    own.offsets, spans(own.document_starts[same], counts), 1
                )
            return found[0], found[1]

        return Batch(self._vocabulary, types, starts, locate, partial(_read_tags, tags, starts), read_texts or tuple)


class Tokenizers(local):
    """A tokenizer for each language and thread. They are freed with their owner."""

    def __init__(self, stems_with_nltk: bool = False) -> None:
        self._stems_with_nltk = stems_with_nltk
        self._by_code: dict[str, Tokenizer] = {}

    def __getitem__(self, code: str) -> Tokenizer:
        if code not in self._by_code:
            self._by_code[code] = Tokenizer(language(code, True) if self._stems_with_nltk else language(code))
        return self._by_code[code]


def _scan(scanner: Scanner, vocabulary: Vocabulary, chunks: str) -> Pieces:
    chunks = respell_lines(chunks)
    starts, ends = scanner.cut(chunks)
    is_attached = starts == end_to_end(-1, ends)[:-1]
    bounds = end_to_end(0, np.searchsorted(starts, _line_ends(chunks).astype(np.int32)))
    return Pieces(2 * vocabulary.number_spans(chunks, starts, ends) + is_attached, bounds)


def _one_token_each(vocabulary: Vocabulary, chunks: str) -> Pieces:
    chunks = chunks.replace(HARD_BREAK.strip(), BREAK_MARK)
    ends = _line_ends(chunks)
    return Pieces(2 * vocabulary.number_spans(chunks, end_to_end(0, ends[:-1] + 1), ends), np.arange(len(ends) + 1))


def _line_ends(lines: str) -> Ints:
    return np.flatnonzero(np.frombuffer(lines.encode("latin-1", "replace"), dtype=np.uint8) == ord("\n"))


def _between_breaks(documents: Sequence[Sentences | None]) -> list[str]:
    """A line for each document, with a break before each sentence; and one more for the closing break."""
    return [HARD_BREAK + HARD_BREAK.join(sentences or ()) for sentences in [*documents, None]]


def _read_tags(tags: Sequence[Sentences | None], document_starts: Ints) -> Ints:
    """A tag for each position; MISSING in documents that have none, or not one for each token."""
    chunks = cut_chunks(_between_breaks(tags))
    numbers = HashTable(cut_chunks([*TAGS, HARD_BREAK]).hashes).find(chunks.hashes)
    numbers[numbers == len(TAGS)] = Tag.PUNCT
    counts, wanted = np.diff(chunks.bounds)[:-1], np.diff(document_starts)
    fits = counts == wanted
    given = np.full(document_starts[-1] + 1, MISSING, dtype=np.int8)
    given[:-1][np.repeat(fits, wanted)] = numbers[:-1][np.repeat(fits, counts)]
    return given
