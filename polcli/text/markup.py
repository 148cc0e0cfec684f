# cython: language_level=3
"""Rewrite a text so that it can be cut into tokens, and find the way back to the text as it was written."""

import html
import re
from collections.abc import Callable
from operator import call
from unicodedata import normalize

import cython
import numpy as np

from polcli.arrays import Ints

BREAK_MARK = "\u2029"  # the word that stands between sentences
# What the end of a paragraph is rewritten as. BREAK_MARK would double the bytes of an ASCII text.
HARD_BREAK = " \x7f "
_HASHTAG_SO_FAR = re.compile(r"#[^\W\d_]\w*\Z")
_LONGEST_HASHTAG = 100


class Rewrite:
    """It is slow, so it is made only where a quick test has found work for it."""

    def __init__(self, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> None:
        self.pattern, self.replacement = re.compile(pattern), replacement

    def __call__(self, text: str) -> str:
        return self.pattern.sub(self.replacement, text)


class Replace(Rewrite):
    def __init__(self, old: str, new: str) -> None:
        super().__init__(re.escape(old), new)
        self._old, self._new = old, new

    def __call__(self, text: str) -> str:
        """As str.replace, which is slower since it can't skip to the first character."""
        old: str = self._old
        new: str = self._new
        parts, first = [], old[:1]
        done: cython.Py_ssize_t = 0
        found: cython.Py_ssize_t = text.find(first)
        while found >= 0:
            if text.startswith(old, found):
                parts.append(text[done:found])
                done = found + len(old)
            found = text.find(first, max(found + 1, done))
        parts.append(text[done:])
        return new.join(parts)


def _entity(match: re.Match[str]) -> str:
    return html.unescape(f"&{match[1]};")


def _composed(match: re.Match[str]) -> str:
    return normalize("NFC", match[0])


def _space_in_hashtag(match: re.Match[str]) -> str:
    place = match.start()
    return " " if _HASHTAG_SO_FAR.search(match.string, max(place - _LONGEST_HASHTAG, 0), place) else match[0]


def _emoji(match: re.Match[str]) -> str:
    from emoji import emojize  # slow to import, and few collections need it

    return emojize(match[0], language="alias")


_BLOCK_TAG = r"</?(?i:br|p|div|li|ul|ol|tr|td|h[1-6]|hr|blockquote)(?:[\s/][^<>]{0,2000})?>"
# An attribute needs its "=": "<not worth it>" is text.
_INLINE_TAG = (
    r"<(?:/?(?i:[abisu]|em|strong|span|font|img|small|big|su[bp]|code|pre|table|tbody|html|body|center|mark)\s{0,9}/?"
    r"|[A-Za-z][\w:-]{0,30}\s{1,9}[\w:-]{1,40}=[^<>]{0,2000}|/[A-Za-z][\w:]{0,30}|!--[^<>]{0,2000}--)>"
)
_ENTITIES = Rewrite(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});", _entity)
_COMMONEST_TAG = Replace("<br />", HARD_BREAK)
_BLOCK_TAGS = Rewrite(_BLOCK_TAG, HARD_BREAK)
_INLINE_TAGS = Rewrite(_INLINE_TAG, " ")
_BB_INLINE_TAGS = Rewrite(
    r"\[/?(?i:[biu]|url|img|spoiler|noparse|code|colou?r|size|center)(?:=[^\[\]]{0,2000})?\]", " "
)
# What is struck out or quoted is not what the writer says.
_BB_DISOWNED = Rewrite(r"(?i)\[(strike|s|quote)(?:=[^\[\]]{0,200})?\][^\[]{0,5000}\[/\1\]", " ")
_BB_BLOCK_TAGS = Rewrite(r"\[/?(?i:h[1-6r]|o?list|\*|table|t[rdh]|quote|p)(?:=[^\[\]]{0,200})?\]", HARD_BREAK)
# A line that goes on in lower case was only wrapped.
_LINE_ENDS = Rewrite(r"\n(?![ \t]{0,8}[a-zß-ÿ])", HARD_BREAK)
_BACKTICKS = Replace("`", "'")
_BREAKS = Replace(HARD_BREAK.strip(), BREAK_MARK)
_BEYOND_ASCII = [
    Rewrite("[\ud800-\udfff]", ""),  # half an emoji
    Rewrite("â€™|[’‘ʼ´\x92]", "'"),
    Rewrite("[\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff\x80-\x9f]", ""),
    Rewrite(r"\S[\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,30}", _composed),
]
_ANY_BEYOND_ASCII = re.compile("|".join(rewrite.pattern.pattern for rewrite in _BEYOND_ASCII))
_HUMPS = Rewrite("(?<=[a-z])(?=[A-Z])|_", _space_in_hashtag)
_EMOJI_CODES = Rewrite(r":(?<![^\W_]:)(?:[a-z][a-z0-9_-]{1,60}|[+-]1|100):", _emoji)
# A link's text, scraped with no space before it: "uselessREAD MORE".
_GLUED = Rewrite(r"(?<![\w/.@=#-])([A-Za-z][a-z]{3,30})(?=[A-Z][A-Za-z]{2})", lambda match: match[0] + " ")

Apply = Callable[[Rewrite, str], str]


def strip_markup(text: str, apply: Apply = call) -> str:
    """Replace HTML, BBCode and line ends by the characters and sentence breaks that they stand for."""
    if "&" in text:
        text = apply(_ENTITIES, text)
    if "<" in text:
        text = apply(_COMMONEST_TAG, text)
    if "<" in text:
        text = apply(_BLOCK_TAGS, text)
    if "<" in text:
        text = apply(_INLINE_TAGS, text)
    if "[" in text and ("[/" in text or "[*]" in text):
        for rewrite in (_BB_INLINE_TAGS, _BB_DISOWNED, _BB_BLOCK_TAGS):
            text = apply(rewrite, text)
    return apply(_LINE_ENDS, text) if "\n" in text else text


def respell(text: str, apply: Apply = call) -> str:
    """Without invisible characters, with one kind of apostrophe, with emoji for their codes, and with words apart.

    Nothing here looks past a space, so a text may be respelled whole or in chunks.
    """
    if not text.isascii() and _ANY_BEYOND_ASCII.search(text):
        for rewrite in _BEYOND_ASCII:
            text = apply(rewrite, text)
    if "`" in text:
        text = apply(_BACKTICKS, text)
    if "\x7f" in text:
        text = apply(_BREAKS, text)
    if ":" in text:
        text = apply(_EMOJI_CODES, text)
    if not _has_hump(text) and "#" not in text:
        return text
    text = apply(_GLUED, text)
    return apply(_HUMPS, text) if "#" in text else text


@cython.cfunc
def _has_hump(text: str) -> cython.bint:
    """Whether a capital directly follows a small letter."""
    char: cython.Py_UCS4
    last: cython.Py_UCS4 = " "
    for char in text:
        if "A" <= char <= "Z" and "a" <= last <= "z":
            return True
        last = char
    return False


def respell_lines(lines: str) -> str:
    """Each ends in a line feed. Few need it, and the rest are not even made into strings."""
    parts = []
    done: cython.Py_ssize_t = 0
    start: cython.Py_ssize_t = 0
    position: cython.Py_ssize_t
    is_odd: cython.bint = False
    last: cython.Py_UCS4 = " "
    for position in range(len(lines)):
        char: cython.Py_UCS4 = lines[position]
        is_odd |= (
            char >= "\x7f"
            or char in "`#"
            or (last == ":" and char != "\n")
            or ("a" <= last <= "z" and "A" <= char <= "Z")
        )
        last = char
        if char == "\n":
            if is_odd:
                parts += [lines[done:start], respell(lines[start:position])]
                done = position
            start, is_odd = position + 1, False
    return "".join([*parts, lines[done:]])


def plain_text(text: str, apply: Apply = call) -> str:
    """What the scanner is to see."""
    return respell(strip_markup(text, apply), apply)


def one_line(text: str) -> str:
    """For people or a teacher to read: without markup, and with single spaces."""
    return " ".join(strip_markup(text).replace(HARD_BREAK, " ").split())


def as_written(text: str, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Where these spans of plain_text(text) stand in `text`."""
    steps = []

    def noting_edits(rewrite: Rewrite, text: str) -> str:
        steps.append(_edits(text, rewrite))
        return rewrite(text)

    plain_text(text, noting_edits)
    for old_starts, old_ends, new_starts, new_ends in reversed(steps):
        # The last edit that begins before each place. A place within an edit goes to that edit's edge.
        edit = np.searchsorted(new_starts, starts, side="right") - 1
        starts = np.where(starts < new_ends[edit], old_starts[edit], starts - new_ends[edit] + old_ends[edit])
        edit = np.searchsorted(new_starts, ends) - 1
        ends = np.maximum(ends - new_ends[edit], 0) + old_ends[edit]
    return starts, ends


def _edits(text: str, rewrite: Rewrite) -> Ints:
    """Rows of starts and ends in `text`, then of starts and ends in the result. The first edit changes nothing."""
    edits, growth = [(-1, -1, -1, -1)], 0
    for match in rewrite.pattern.finditer(text):
        new = rewrite.replacement if isinstance(rewrite.replacement, str) else rewrite.replacement(match)
        start, end = match.span()
        while new and end > start and new.endswith(text[end - 1]):  # of "&amp;co;", only the "&amp;" changes
            new, end = new[:-1], end - 1
        if new or end > start:
            edits.append((start, end, start + growth, start + growth + len(new)))
            growth += len(new) - (end - start)
    return np.array(edits).T
