# cython: boundscheck=False, wraparound=False
"""Find the way back from tokens to the text as it was written."""

from collections.abc import Sequence

import cython
import numpy as np

from polcli.arrays import Ints, view
from polcli.text.chunks import Pieces
from polcli.text.markup import Replace, Rewrite, respell, strip_markup
from polcli.text.scanner import Trail
from polcli.text.sentences import SentenceSplitter
from polcli.text.vocabulary import Vocabulary

Edit = tuple[int, int, int, int]  # its start and end in the text before, and in the text after


class _Editor:
    """Applies rewrites, and keeps the edits of each that changed something."""

    def __init__(self) -> None:
        self.steps: list[tuple[int, list[Edit]]] = []  # with the number of the text
        self.text_number = 0

    def apply(self, rewrite: Rewrite, text: str) -> str:
        if isinstance(rewrite, Replace):
            return rewrite(text)
        parts, edits, replacement = [], [], rewrite.replacement
        done: cython.Py_ssize_t = 0
        growth: cython.Py_ssize_t = 0
        start: cython.Py_ssize_t
        end: cython.Py_ssize_t
        for match in rewrite.pattern.finditer(text):
            new: str = replacement if isinstance(replacement, str) else replacement(match)
            start, end = match.span()
            while new and end > start and new[len(new) - 1] == text[end - 1]:  # of "&amp;co;", only "&amp;" changes
                new, end = new[: len(new) - 1], end - 1
            if new or end > start:
                edits.append((start, end, start + growth, start + growth + len(new)))
                parts += [text[done:start], new]
                done, growth = end, growth + len(new) - (end - start)
        if not edits:
            return text
        self.steps.append((self.text_number, edits))
        return "".join([*parts, text[done:]])


def locate(
    texts: Sequence[str], pieces: Pieces, vocabulary: Vocabulary, splitter: SentenceSplitter
) -> tuple[Ints, Ints]:
    """Few commands ask where tokens stand. So nothing is noted in reading, and here the texts are gone over again."""
    table = vocabulary.table("lengths", lambda new: np.fromiter(map(len, vocabulary.spellings[new]), dtype=np.int32))
    editor, spans = _Editor(), np.empty((2, len(pieces.codes)), dtype=np.int32)
    apply, trail = editor.apply, Trail(table.take(pieces.codes >> 1), pieces.bounds, spans)
    for number, text in enumerate(texts):
        editor.text_number = number
        stripped = strip_markup(text, apply)
        if not trail.retrace(number, stripped):  # respelling dropped characters, as it seldom does
            trail.retrace(number, respell(stripped, apply))
    _, starts, ends, document_starts = splitter.split(pieces, spans)
    _undo(editor.steps, starts, ends, document_starts)
    return starts, ends


def _undo(steps: list[tuple[int, list[Edit]]], token_starts: Ints, token_ends: Ints, document_starts: Ints) -> None:
    """Move the tokens back through each step. A place within an edit goes to that edit's edge."""
    starts: cython.int[::1] = token_starts.data
    ends: cython.int[::1] = token_ends.data
    bounds: cython.int[::1] = view(document_starts, np.int32)
    document: cython.Py_ssize_t
    old_start: cython.int
    old_end: cython.int
    new_start: cython.int
    new_end: cython.int
    for document, edits in reversed(steps):
        # From the last edit back, each moves the places that no later one has. A break has 0 for both.
        last_start = last_end = bounds[document + 1] - 1
        for old_start, old_end, new_start, new_end in reversed(edits):
            while last_start > bounds[document] and (starts[last_start] >= new_start or not ends[last_start]):
                place = starts[last_start]
                if ends[last_start]:
                    starts[last_start] = old_start if place < new_end else place - new_end + old_end
                last_start -= 1
            while last_end > bounds[document] and (ends[last_end] > new_start or not ends[last_end]):
                if ends[last_end]:
                    ends[last_end] = max(ends[last_end] - new_end, 0) + old_end
                last_end -= 1
