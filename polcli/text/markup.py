# cython: language_level=3
"""Rewrite a text so that it can be cut into tokens, and find the way back to the text as it was written."""

import html
import re
from collections.abc import Callable
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from polcli.arrays import Ints

BREAK_MARK = "\u2029"
_NOT_ASCII = ""
_HASHTAG_SO_FAR = re.compile(r"#[^\W\d_]\w*\Z")
_LONGEST_HASHTAG = 100


class Rewrite(NamedTuple):
    sign: str  # a character without which the pattern can't match, or _NOT_ASCII
    pattern: re.Pattern[str]
    replacement: str | Callable[[re.Match[str]], str]


def _entity(match: re.Match[str]) -> str:
    return html.unescape(f"&{match[1]};")


def _composed(match: re.Match[str]) -> str:
    return normalize("NFC", match[0])


def _space_in_hashtag(match: re.Match[str]) -> str:
    place = match.start()
    return " " if _HASHTAG_SO_FAR.search(match.string, max(place - _LONGEST_HASHTAG, 0), place) else match[0]


_BLOCK_TAG = r"<br />|</?(?i:br|p|div|li|ul|ol|tr|td|h[1-6]|hr|blockquote)(?:[\s/][^<>]{0,2000})?>"
# An attribute needs its "=": "<not worth it>" is text.
_INLINE_TAG = (
    r"<(?:/?(?i:[abisu]|em|strong|span|font|img|small|big|su[bp]|code|pre|table|tbody|html|body|center|mark)\s{0,9}/?"
    r"|[A-Za-z][\w:-]{0,30}\s{1,9}[\w:-]{1,40}=[^<>]{0,2000}|/[A-Za-z][\w:]{0,30}|!--[^<>]{0,2000}--)>"
)
_MARKUP = [
    Rewrite("&", re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,10});"), _entity),
    Rewrite("<", re.compile(_BLOCK_TAG), f" {BREAK_MARK} "),
    Rewrite("<", re.compile(_INLINE_TAG), " "),
    # A line that goes on in lower case was only wrapped.
    Rewrite("\n", re.compile(r"\n(?![ \t]{0,8}[a-zß-ÿ])"), f" {BREAK_MARK} "),
]
_CHARACTERS = [
    Rewrite("™", re.compile("â€™"), "'"),
    Rewrite("`", re.compile("`"), "'"),
    Rewrite(_NOT_ASCII, re.compile("[’‘ʼ´\x92]"), "'"),
    Rewrite(_NOT_ASCII, re.compile("[\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff\x80-\x9f\ud800-\udfff]"), ""),
    Rewrite(_NOT_ASCII, re.compile(r"\S[\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,30}"), _composed),
    Rewrite("#", re.compile("(?<=[a-z])(?=[A-Z])|_"), _space_in_hashtag),
]
_ALL = _MARKUP + _CHARACTERS


def _rewritten(text: str, rewrites: list[Rewrite]) -> str:
    is_ascii = text.isascii()
    for sign, pattern, replacement in rewrites:
        if sign in text if sign else not is_ascii:
            text = pattern.sub(replacement, text)
            is_ascii = is_ascii and (sign != "&" or text.isascii())
    return text


def strip_markup(text: str) -> str:
    """Replace HTML and line ends by the characters and sentence breaks that they stand for."""
    return _rewritten(text, _MARKUP)


def plain_text(text: str) -> str:
    """Without markup or invisible characters, with one kind of apostrophe, and with hashtags in words."""
    return _rewritten(text, _ALL)


def as_written(text: str, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Where these spans of plain_text(text) stand in `text`."""
    steps = []
    for rewrite in _ALL:
        before, text = text, _rewritten(text, [rewrite])
        if text != before:
            steps.append(_edits(before, rewrite))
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
